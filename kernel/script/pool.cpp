#include "orrery/detail/pool.h"

#include <algorithm>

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
  return open() && out_.waiting == 0 ? available(out_) : 0;
}

std::int64_t Pool::spare_room() const { return open() && in_.waiting == 0 ? available(in_) : 0; }

void Pool::add(std::int64_t change) {
  amount_ += change;
  serve();
}

// Waking a script can run the error handler, so each turn of these loops looks afresh.
void Pool::serve() {
  if (out_.waiting == 0 && in_.waiting == 0) return;
  const std::shared_ptr<Pool> self = shared_from_this();
  while (serve_first(out_) || serve_first(in_)) {
  }
}

bool Pool::serve_first(Side& side) {
  Claim* const claim = side.first();
  if (claim == nullptr) return false;
  if (!open() || claim->moot()) {
    claim->set_standing(Claim::Standing::none);
    if (!open()) claim->fail(cat("cannot wait for the ", noun_, ": ", why_closed_));
    return true;
  }
  if (claim->amount_ > available(side)) return false;
  claim->set_standing(Claim::Standing::granted);
  claim->succeed();
  return true;
}

void Pool::close(std::string_view why) {
  if (open()) why_closed_ = why;
  serve();
}

Pool::Side& Claim::side() const { return direction_ == Direction::get ? pool_->out_ : pool_->in_; }

void Claim::set_standing(Standing standing) {
  Pool::Side& own = side();
  leave();
  if (standing_ == Standing::in_line) --own.waiting;
  if (standing_ == Standing::granted) own.promised -= amount_;
  standing_ = Standing::none;
  if (standing == Standing::in_line) {
    own.lines[priority_].push_back(*this);
    ++own.waiting;
  } else if (standing == Standing::granted) {
    own.granted.push_back(*this);
    own.promised += amount_;
  }
  standing_ = standing;
}

void Claim::begin() {
  if (pool_->open() && (amount_ < 0 || amount_ > pool_->capacity_)) {
    fail(cat("cannot ", direction_ == Direction::get ? "get " : "put ", amount_, ": the ",
             pool_->noun_, " holds from 0 to ", pool_->capacity_));
    return;
  }
  set_standing(Standing::in_line);
  pool_->serve();
}

void Claim::withdraw() noexcept {
  if (standing_ == Standing::none) return;
  set_standing(Standing::none);
  pool_->serve();
}

void Claim::take() {
  set_standing(Standing::none);
  pool_->add(direction_ == Direction::get ? -amount_ : amount_);
}

std::size_t Claim::position() const {
  const Line<Claim>& granted = side().granted;
  std::size_t earlier = 0;
  for (const Claim* each = granted.front(); each != this; each = granted.behind(*each)) ++earlier;
  return earlier;
}

}  // namespace orrery::detail
