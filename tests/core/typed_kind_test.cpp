#include <map>
#include <variant>

#include "orrery/snapshot.h"
#include "support/noting_world.h"

namespace orrery::test {
namespace {

const TypedKind<int, std::string> curse("curse");

PackedKind curse_of_length(std::size_t length) { return curse(1, std::string(length, 'x')); }

class TypedKinds : public NotingWorld {
 protected:
  void define(Scheduler& each, const char* prefix = "") {
    each.define_kind(curse,
                     [this, prefix](int who, const std::string& word) { note(prefix, who, word); },
                     {.on_end = [this](const Ending& ending, int who, const std::string& word) {
                       note(who, word, " ", reason_text(ending.reason));
                     }});
  }
};

TEST_F(TypedKinds, GiveTheirValuesToTheHandlerAndTheEndHook) {
  define(world);
  const Pid first = world.after(1s, curse(1, "a"));
  world.at(2s, curse(2, "b"), {.name = "own"});
  world.every(3s, curse(3, "c"), {.count = 2});
  world.after(7s, Kind{"curse", pack(4, "d")});
  world.cancel(world.after(1s, curse(5, "e")));
  EXPECT_EQ(world.name(first), "curse");
  EXPECT_EQ(world.payload(first), pack(1, "a"));
  world.run();
  EXPECT_EQ(take_notes(),
            "5e cancelled@0, 1a@1, 1a ran@1, 2b@2, 2b ran@2, 3c@3, 3c@6, 3c ran@6, 4d@7, 4d ran@7");
}

TEST_F(TypedKinds, CarryNoValuesOrCompoundOnes) {
  using Loot = std::map<int, std::variant<double, Pid>>;
  const TypedKind<> bell("bell");
  const TypedKind<Loot, std::optional<Time>> drop("drop");
  const Loot loot{{1, 0.5}, {2, Pid(6)}};
  world.define_kind(bell, [&](Event& event) { note(event.name(), event.payload().size()); });
  world.define_kind(drop, [&](const Loot& found, std::optional<Time> time) {
    EXPECT_EQ(found, loot);
    note("drop", time.value_or(0s) / 1s);
  });
  world.after(1s, bell());
  world.after(2s, drop(loot, 9s));
  world.run();
  EXPECT_EQ(take_notes(), "bell0@1, drop9@2");
}

TEST_F(TypedKinds, ServeEachSchedulerWithItsOwnHandler) {
  Scheduler other;
  other.define_kind("first", [] {});
  define(other, "other");
  EXPECT_FALSE(world.after(1s, curse(1, "a")));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("'curse' is not defined")));
  world.define_kind(curse, [&](int who, const std::string&) {
    note("own", who);
    other.after(0s, curse(who + 1, "b"));
    other.run();
  });
  world.after(1s, curse(1, "a"));
  world.run();
  EXPECT_EQ(take_notes(), "own1@1, other2b@1, 2b ran@1");
}

TEST_F(TypedKinds, CanBeRemovedAndDefinedAgain) {
  define(world, "old");
  const PackedKind kept = curse(1, "a");
  world.after(1s, kept);
  EXPECT_FALSE(world.define_kind(curse, [](int, const std::string&) {}));
  EXPECT_TRUE(world.remove_kind(curse.name()));
  // It may take the old one's place.
  world.define_kind("usurper", noting("usurper"));
  EXPECT_FALSE(world.after(1s, kept));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("already defined"), HasSubstr("not defined")));
  define(world, "new");
  world.after(2s, kept);
  world.run();
  EXPECT_EQ(take_notes(), "1a discarded@0, new1a@2, 1a ran@2");
}

TEST_F(TypedKinds, OwnTheirBytesAtAnyLengthSoAHelperCanReturnOne) {
  std::vector<std::size_t> lengths;
  world.define_kind(curse, [&](int, const std::string& word) {
    EXPECT_EQ(word, std::string(word.size(), 'x'));
    lengths.push_back(word.size());
  });
  std::vector<PackedKind> kept;
  for (const std::size_t length : {0U, 29U, 30U, 31U, 5000U}) {
    PackedKind made = curse_of_length(length);
    kept.push_back(made);
    made = curse_of_length(40);
    kept.push_back(std::move(made));
  }
  for (const PackedKind& work : kept) world.after(1s, work);
  kept.clear();
  world.run();
  EXPECT_THAT(lengths, ElementsAre(0, 40, 29, 40, 30, 40, 31, 40, 5000, 40));
  EXPECT_FALSE(world.after(1s, curse_of_length(max_payload_bytes)));
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("limit")));
}

TEST_F(TypedKinds, AreSavedAsTheirNameAndBytes) {
  const std::string word(40, 'w');
  Scheduler untyped;
  untyped.define_kind("curse", [] {});
  untyped.after(2s, Kind{"curse", pack(1, word)});
  define(world);
  const Pid pid = world.after(2s, curse(1, word));
  EXPECT_EQ(save(world).value(), save(untyped).value());
  ASSERT_TRUE(load(world, save(untyped).value()).ok());
  EXPECT_EQ(world.payload(pid, curse), std::tuple(1, word));
  world.run();
  EXPECT_EQ(take_notes(), "1" + word + "@2, 1" + word + " ran@2");
}

TEST_F(TypedKinds, AreTakenAsInputAndAsAClocksKind) {
  define(world);
  EXPECT_TRUE(world.input(curse(1, "a")).ok());
  world.cancel(world.add_clock({.kind = curse(2, "b").view()}).pid());
  EXPECT_EQ(take_notes(), "1a@0, 1a ran@0, 2b cancelled@0");
}

TEST_F(TypedKinds, BytesOfAnotherShapeReachNeitherHandlerNorHook) {
  define(world);
  const Pid pid = world.every(1s, Kind{"curse", pack(1)});
  EXPECT_ANY_THROW(static_cast<void>(world.payload(pid, curse)));
  world.run();
  EXPECT_EQ(take_notes(), "");
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("event 'curse'"), HasSubstr("end hook")));
}

}  // namespace
}  // namespace orrery::test
