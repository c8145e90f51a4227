#include <utility>
#include <variant>

#include "orrery/game_clock.h"
#include "orrery/scheduler.h"
#include "orrery/wait.h"
#include "support/text.h"

namespace orrery::detail {
namespace {

constexpr std::string_view ended = "cannot wait for the date: the game clock has ended";

}  // namespace

DateWait::DateWait(GameClock& game, When when)
    : game_(&game), clock_(game.clock()), when_(std::move(when)) {}

// The game clock keeps the schedule right through changes of rate and date.
void DateWait::begin() {
  if (!clock_.alive()) {
    fail(ended);
    return;
  }
  const absl::Status status = game_->calendar().next(when_, game_->date()).status();
  if (!status.ok() && !absl::IsOutOfRange(status)) {
    fail(support::cat("cannot wait for the date: ", status.message()));
    return;
  }
  listener_ = std::make_shared<DateWait*>(this);
  const auto on_date = [listener = listener_](const Date& date) {
    if (*listener != nullptr) (*listener)->arrive(date);
  };
  const auto on_cancel = [listener = listener_](CancelReason /*reason*/) {
    if (*listener != nullptr) (*listener)->on_cancelled();
  };
  // Whether a save may go ahead is for the script's own event to say.
  pid_ = game_->on(when_, on_date,
                   {.name = "orrery.until", .transient = true, .on_cancel = on_cancel});
  if (!pid_) fail("cannot wait for the date: its schedule was refused");
}

void DateWait::withdraw() noexcept {
  if (listener_ == nullptr || std::exchange(*listener_, nullptr) == nullptr) return;
  if (Scheduler* const world = clock_.scheduler()) world->cancel(pid_);
}

void DateWait::arrive(const Date& date) {
  date_ = date;
  withdraw();
  succeed();
}

void DateWait::on_cancelled() {
  *listener_ = nullptr;
  const Date* const single = std::get_if<Date>(&when_);
  if (!clock_.alive()) {
    fail(ended);
  } else if (single != nullptr && *single <= game_->date()) {
    // The game was set past it.
    arrive(game_->date());
  } else {
    fail("cannot wait for the date: its schedule was cancelled");
  }
}

}  // namespace orrery::detail
