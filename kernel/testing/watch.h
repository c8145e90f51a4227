#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "orrery/testing.h"

namespace orrery::testing {

/// Turns what goes wrong in a `Trial` into failures of the running test.
class Watch final : private Observer {
 public:
  explicit Watch(Trial& trial);

  /// Makes a trial, and calls `use` with it and its watch.
  static void with_trial(std::uint64_t seed, SchedulerOptions options,
                         absl::FunctionRef<void(Trial&, Watch&)> use);

  void add_invariant(std::string_view name, std::function<bool()> holds);
  void expect(std::string_view text) { expected_.emplace_back(text); }
  void check_expected();
  /// A line for each invariant that has proved nothing so far.
  [[nodiscard]] std::string list_unchecked() const;

  /// The last events and the chain of causes, the first time that it is asked, and then nothing.
  /// Nothing either if `failure`, or without one any of the test's, holds the story that was
  /// offered.
  [[nodiscard]] std::string story(std::string_view failure = {});
  /// The same, for a result that may never be printed.
  [[nodiscard]] std::string offer_story();
  /// Writes the trace to a file, and says where.
  [[nodiscard]] std::string leave_trace() const;

  /// What its first failure was, without the times, pids and other numbers. Empty if it has had
  /// none.
  [[nodiscard]] const std::string& first_failure() const { return first_failure_; }

  /// Makes its failures leave out the story.
  bool brief = false;
  /// The faults that were noted, each with its time.
  std::vector<std::string> faults;

 private:
  struct Invariant {
    std::string name;
    std::function<bool()> holds;
    /// What was cancelled before this run, if the run found it broken already.
    std::string suspect{};
    /// False if it was broken before the hook of something that the test itself has cancelled. The
    /// test may be half way through a change.
    bool binds = true;
    bool checked = false;
  };

  void before_event(const Event& event) override;
  void after_hooks() override;
  void on_change(const Change& change) override;
  void on_note(std::string_view text) override;
  void on_error(const absl::Status& error) override;

  /// Empty if it holds.
  static std::string verdict_on(const Invariant& invariant);
  void check_invariants();
  [[nodiscard]] std::string where(std::string_view cancelled = {}) const;
  /// Only the first of those with one `sort` is reported.
  void fail(std::string sort, const std::string& message);

  Trial& trial_;
  bool in_event_ = false;
  bool awaits_hook_ = false;
  /// The first thing that has been cancelled since the last check, if there are invariants.
  std::string cancelled_;
  /// A deque, since one that is running may add another.
  std::deque<Invariant> invariants_;
  std::vector<std::string> expected_;
  std::set<std::string> reported_;
  std::string first_failure_;
  std::string offered_;
  bool told_ = false;
};

[[nodiscard]] std::string without_numbers(std::string_view text);

}  // namespace orrery::testing
