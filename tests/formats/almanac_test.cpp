// The sample, as a process. It needs the samples to be built, and a POSIX shell.
#ifdef ORRERY_ALMANAC

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "formats/files.h"
#include "support/world_test.h"

namespace orrery::test {
namespace {

using ::testing::StartsWith;

class Almanac : public FileTest {
 protected:
  /// Returns the exit status.
  int run(const std::string& arguments) {
    const std::string command =
        "cd '" + folder.string() + "' && '" ORRERY_ALMANAC "' " + arguments + " >out 2>err";
    // NOLINTNEXTLINE(*-mt-unsafe, *-command-processor): one thread runs the sample as a user would
    const int status = std::system(command.c_str());
    out = read("out");
    err = read("err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  std::string out;
  std::string err;
};

TEST_F(Almanac, StartsOnTheFirstDay) {
  ASSERT_EQ(run(""), 0);
  EXPECT_THAT(out, StartsWith("The current game time is 12:00 AM. The date is currently the 1st of "
                              "January, Year 1.\nWeekday: Monday\nSeason:  Winter\n"));
  EXPECT_EQ(err, "");
}

TEST_F(Almanac, ShowsACalendarFileOnItsOwnDate) {
  write("vale.json", preset());
  ASSERT_EQ(run("--calendar vale.json"), 0);
  EXPECT_EQ(out,
            "The current game time is 3:07 PM. The date is currently the 5th of Reaping, "
            "Year 101 VR.\n"
            "Weekday: Cedar\n"
            "Season:  Dry\n"
            "Sun:     rises at 4:00 AM, sets at 6:00 PM\n"
            "Moon:    Lit (Lamp)\n"
            "\n"
            "Reaping, Year 101 VR\n"
            " Ash  Bir  Ced  Éra\n"
            "             1    2\n"
            "   3    4   [5]   6\n"
            "   7    8    9\n");
}

TEST_F(Almanac, TheTimeFileWinsAndMinutesAreTheCalendarsOwn) {
  write("vale.json", preset());
  write("time.ini", "[TIME]\nDAY=10\nMONTH=1\nYEAR=7\nHOUR=19\nMINUTE=0\n");
  ASSERT_EQ(run("--calendar=vale.json --time time.ini --advance-minutes 51"), 0);
  EXPECT_THAT(out, HasSubstr("10:01 AM. The date is currently the 1st of Fair, Year 7 VR.\n"
                             "Weekday: none"));
}

TEST_F(Almanac, WritesOnlyWithSave) {
  ASSERT_EQ(run("--time time.ini --advance-minutes 59045"), 0);
  EXPECT_THAT(out, StartsWith("The current game time is 12:05 AM. The date is currently the 11th "
                              "of February, Year 1.\n"));
  EXPECT_FALSE(std::filesystem::exists(folder / "time.ini"));

  ASSERT_EQ(run("--time time.ini --advance-minutes 59045 --save"), 0);
  write("time.ini", "; mine\n" + read("time.ini"));
  ASSERT_EQ(run("--save --advance-minutes -6 --time time.ini"), 0);
  EXPECT_EQ(read("time.ini"), "; mine\n[TIME]\nDAY=10\nMONTH=2\nYEAR=1\nHOUR=23\nMINUTE=59\n");
}

TEST_F(Almanac, BadInputGivesAMessageAndChangesNothing) {
  const std::string bad = "[TIME]\nDAY=31\nMONTH=2\nYEAR=4\nHOUR=0\nMINUTE=0\n";
  write("time.ini", bad);
  EXPECT_EQ(run("--time time.ini --save"), 1);
  EXPECT_EQ(err, "almanac: time.ini: DAY is 31, but February of year 4 has 28 days\n");
  EXPECT_EQ(read("time.ini"), bad);

  for (const auto& [arguments, cause] :
       {std::pair("--calendar none.json", "none.json: cannot open"),
        {"--calendar time.ini", "time.ini: is not JSON"},
        {"--time no/time.ini --save", "cannot create"},
        {"--advance-minutes 9000000000000000000", "outside the years"},
        {"--advance-minutes 99999999999999999999", "too large"},
        {"--advance-minutes 1.5", "whole number"},
        {"--advance-minutes +-5", "whole number"},
        {"--time --save", "--time needs a value"},
        {"--save", "--save needs --time"},
        {"--colour", "unknown argument '--colour'"}}) {
    EXPECT_GT(run(arguments), 0) << arguments;
    EXPECT_THAT(err, HasSubstr(cause));
    EXPECT_EQ(out, "");
  }
}

}  // namespace
}  // namespace orrery::test

#endif
