#include "testing/watch.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <utility>

#include "orrery/snapshot.h"
#include "support/text.h"

namespace orrery::testing {
namespace {

using support::cat;
using support::quote;

std::string named(std::string_view noun, std::string_view name, Pid pid) {
  return cat(noun, name.empty() ? "" : " " + quote(name), " (pid ", pid.value(), ")");
}

/// A sweep must reach this, or the invariant has proved nothing.
std::string check_of(std::string_view invariant) {
  return cat("a check of the invariant: ", invariant);
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool test_has_printed(std::string_view text) {
  const ::testing::TestInfo* const test = ::testing::UnitTest::GetInstance()->current_test_info();
  for (int at = 0; test != nullptr && at < test->result()->total_part_count(); ++at) {
    if (contains(test->result()->GetTestPartResult(at).message(), text)) return true;
  }
  return false;
}

}  // namespace

// A number takes its unit with it, since 900ms may shrink to 0s.
std::string without_numbers(std::string_view text) {
  std::string rest;
  bool in_number = false;
  for (const char each : text) {
    const auto byte = static_cast<unsigned char>(each);
    in_number =
        absl::ascii_isdigit(byte) || (in_number && (absl::ascii_isalpha(byte) || each == '.'));
    if (!in_number) rest += each;
  }
  return rest;
}

Watch::Watch(Trial& trial) : Observer(trial.world), trial_(trial) {
  trial.world.set_error_handler([](const absl::Status& /*seen by on_error*/) {});
}

void Watch::with_trial(std::uint64_t seed, SchedulerOptions options,
                       absl::FunctionRef<void(Trial&, Watch&)> use) {
  Trial trial(seed, std::move(options));
  use(trial, *trial.watch_);
}

void Watch::add_invariant(std::string_view name, std::function<bool()> holds) {
  invariants_.push_back({std::string(name), std::move(holds)});
  sometimes(check_of(name), false);
}

void Watch::check_expected() {
  for (const std::string& text : std::exchange(expected_, {})) {
    const std::string sort = "No scheduler error contained " + quote(text);
    fail(sort, sort + where());
  }
}

std::string Watch::list_unchecked() const {
  std::string text;
  for (const Invariant& each : invariants_) {
    if (each.checked) continue;
    text += cat("Warning: the invariant ", quote(each.name),
                " was never checked, since no event ran after it was added.\n");
  }
  return text;
}

std::string Watch::where(std::string_view cancelled) const {
  std::string text;
  if (in_event_ && !brief && !trial_.timeline.events().empty()) {
    const TracedEvent& last = trial_.timeline.events().back();
    text = " in " + named("event", last.name, last.pid);
  }
  if (!cancelled.empty())
    text += cat(in_event_ ? ", which cancelled " : " by the hooks of ", cancelled, ",");
  return cat(text, " at ", support::format_time(trial_.world.now()), " with seed ", trial_.seed());
}

std::string Watch::offer_story() {
  std::string text = story();
  if (text.empty()) return text;
  told_ = false;
  return offered_ = std::move(text);
}

std::string Watch::story(std::string_view failure) {
  if (brief || std::exchange(told_, true)) return {};
  // While GoogleTest reports a failure it holds a lock, and cannot be asked for the test.
  if (!offered_.empty() &&
      (failure.empty() ? test_has_printed(offered_) : contains(failure, offered_)))
    return {};
  const Trace& timeline = trial_.timeline;
  std::ostringstream text;
  text << timeline << '\n';
  if (!timeline.events().empty()) text << timeline.why(timeline.events().back().pid);
  return std::move(text).str();
}

std::string Watch::leave_trace() const {
  const ::testing::TestInfo* const test = ::testing::UnitTest::GetInstance()->current_test_info();
  std::string name = test == nullptr ? "scenario" : cat(test->test_suite_name(), ".", test->name());
  std::ranges::replace(name, '/', '.');
  const char* const given =
      std::getenv("ORRERY_TRACES");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  const std::filesystem::path path =
      std::filesystem::path(given != nullptr ? given : ::testing::TempDir()) /
      cat(name, "-", trial_.seed(), ".json");
  const absl::Status status = write_file(path, trial_.timeline.json());
  return status.ok() ? "Its trace, for Perfetto, is in " + path.string() + "\n"
                     : cat("Its trace could not be left: ", status.message(), "\n");
}

void Watch::fail(std::string sort, const std::string& message) {
  if (first_failure_.empty()) first_failure_ = sort;
  if (!reported_.insert(std::move(sort)).second) return;
  const std::string told = story();
  ADD_FAILURE() << message << (told.empty() ? "" : ", on ") << told;
}

std::string Watch::verdict_on(const Invariant& invariant) {
  try {
    return invariant.holds() ? "" : " was broken";
  } catch (...) {
    return cat(support::exception_status("").message());
  }
}

// By index, since one may add another.
void Watch::check_invariants() {
  for (std::size_t at = 0; at < invariants_.size();) {
    if (!std::exchange(invariants_[at].checked, true)) sometimes(check_of(invariants_[at].name));
    const std::string verdict =
        std::exchange(invariants_[at].binds, true) ? verdict_on(invariants_[at]) : "";
    const std::string suspect = std::exchange(invariants_[at].suspect, {});
    if (verdict.empty()) {
      ++at;
      continue;
    }
    const std::string sort = "The invariant " + quote(invariants_[at].name);
    invariants_.erase(invariants_.begin() + static_cast<std::ptrdiff_t>(at));
    fail(sort, suspect.empty() ? sort + verdict + where(cancelled_)
                               : cat(sort, verdict, " between runs, by the test or the hooks of ",
                                     suspect, ", and still was", where()));
    trial_.world.stop();
  }
}

void Watch::before_event(const Event& /*event*/) {
  in_event_ = true;
  if (cancelled_.empty()) return;
  const std::string outside = std::exchange(cancelled_, {});
  for (std::size_t left = invariants_.size(); left > 0; --left) {
    if (!verdict_on(invariants_[left - 1]).empty()) invariants_[left - 1].suspect = outside;
  }
}

void Watch::after_hooks() {
  if (!invariants_.empty()) check_invariants();
  cancelled_.clear();
  in_event_ = awaits_hook_ = false;
}

// Outside a run, an invariant is asked only around a cancel hook. Any other cancel may be a
// destructor's, after the locals that it reads have died.
void Watch::on_change(const Change& change) {
  if (change.what != Change::What::cancelled || invariants_.empty()) return;
  const bool starts_a_check = change.has_hook && !in_event_ && !std::exchange(awaits_hook_, true);
  if (cancelled_.empty() || starts_a_check)
    cancelled_ = named("", change.name, change.pid).substr(1);
  for (std::size_t left = starts_a_check ? invariants_.size() : 0; left > 0; --left) {
    invariants_[left - 1].binds = verdict_on(invariants_[left - 1]).empty();
  }
}

void Watch::on_note(std::string_view text) {
  constexpr std::string_view prefix = "fault: ";
  if (text.starts_with(prefix)) {
    faults.push_back(cat("at ", support::format_time(trial_.world.now()), ", ",
                         support::printable(text.substr(prefix.size()))));
  }
}

void Watch::on_error(const absl::Status& error) {
  const auto match = std::ranges::find_if(
      expected_, [&](const std::string& text) { return absl::StrContains(error.message(), text); });
  if (match != expected_.end()) {
    expected_.erase(match);
    return;
  }
  const std::string message(error.message());
  fail(without_numbers(message), "Unexpected scheduler error" + where() + ": " + message);
}

}  // namespace orrery::testing
