#include <orrery/testing.h>

namespace {

using namespace std::chrono_literals;
using Fuse = orrery::testing::WorldTest;

TEST_F(Fuse, BurnsDown) {
  world.after(3s, [] {}, {.name = "bang"});
  world.run();
  EXPECT_THAT(timeline, orrery::testing::ran_at("bang", {3s}));
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
