#include "orrery/detail/pool.h"

#include <algorithm>

#include "core/misuse.h"
#include "orrery/detail/process.h"
#include "support/text.h"

namespace orrery::detail {

using support::cat;

Pool::Pool(std::string_view noun, std::int64_t capacity, std::int64_t amount)
    : noun_(noun), capacity_(capacity), amount_(amount) {
  if (capacity < 0) {
    close(cat("its capacity is ", capacity, ", but cannot be negative"));
  } else if (amount < 0 || amount > capacity) {
    close(cat("its amount is ", amount, ", but must be from 0 to its capacity of ", capacity));
  }
  if (!open()) capacity_ = amount_ = 0;
}

Claim* Pool::Side::first() {
  // The last line stays, so that the usual single one is allocated once.
  while (lines.size() > 1 && lines.begin()->second.empty()) lines.erase(lines.begin());
  return lines.empty() ? nullptr : lines.begin()->second.front();
}

std::int64_t Pool::available(const Side& side) const {
  const std::int64_t whole = &side == &out_ ? amount_ : capacity_ - amount_;
  return std::max<std::int64_t>(whole - side.promised, 0);
}

std::int64_t Pool::spare_amount() const {
  return !core::refuse_change(clock_, "try to get") && open() && out_.waiting == 0 ? available(out_)
                                                                                   : 0;
}

std::int64_t Pool::spare_room() const {
  return !core::refuse_change(clock_, "try to put") && open() && in_.waiting == 0 ? available(in_)
                                                                                  : 0;
}

void Pool::add(std::int64_t change) {
  amount_ += change;
  serve();
}

// Waking a script can run the error handler, so each turn of these loops looks afresh.
void Pool::serve() {
  if (out_.waiting == 0 && in_.waiting == 0) return;
  const std::shared_ptr<Pool> self = weak_from_this().lock();
  while (serve_first(out_) || serve_first(in_)) {
  }
}

bool Pool::serve_first(Side& side) {
  Claim* const claim = side.first();
  if (claim == nullptr) return false;
  if (!open() || claim->moot()) {
    turn_away(*claim);
    return true;
  }
  if (claim->amount_ > available(side)) return false;
  claim->grant();
  return true;
}

void Pool::close(std::string_view why) {
  if (open()) why_closed_ = why;
  // Whatever went into the room that these were granted could never come out.
  while (Claim* const claim = in_.granted.front()) turn_away(*claim);
  serve();
}

void Pool::turn_away(Claim& claim) const {
  claim.step_out();
  if (!open()) claim.fail(cat("cannot wait for the ", noun_, ": ", why_closed_));
}

Pool::Side& Claim::side() const { return direction_ == Direction::get ? pool_->out_ : pool_->in_; }

void Claim::step_out() noexcept {
  leave();
  if (standing_ == Standing::in_line) --side().waiting;
  if (standing_ == Standing::granted) side().promised -= amount_;
  standing_ = Standing::none;
}

void Claim::grant() {
  step_out();
  side().granted.push_back(*this);
  side().promised += amount_;
  standing_ = Standing::granted;
  succeed();
}

void Claim::begin() {
  if (pool_->open() && (amount_ < 0 || amount_ > pool_->capacity_)) {
    fail(cat("cannot ", direction_ == Direction::get ? "get " : "put ", amount_, ": the ",
             pool_->noun_, " holds from 0 to ", pool_->capacity_));
    return;
  }
  if (pool_->clock_ != process().clock()) pool_->clock_ = process().clock();
  side().lines[priority_].push_back(*this);
  ++side().waiting;
  standing_ = Standing::in_line;
  pool_->serve();
}

void Claim::withdraw() noexcept {
  if (standing_ == Standing::none) return;
  step_out();
  pool_->serve();
}

void Claim::take() {
  step_out();
  pool_->add(direction_ == Direction::get ? -amount_ : amount_);
}

std::size_t Claim::position() const {
  const Line<Claim>& granted = side().granted;
  std::size_t earlier = 0;
  for (const Claim* each = granted.front(); each != this; each = granted.behind(*each)) ++earlier;
  return earlier;
}

}  // namespace orrery::detail
