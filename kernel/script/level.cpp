#include "orrery/level.h"

#include <algorithm>

namespace orrery {

using detail::Claim;

Level::Level(LevelOptions options)
    : pool_(std::make_shared<detail::Pool>("level", options.capacity, options.amount)) {}

Level::~Level() { pool_->close("it was destroyed"); }

Claim Level::get(std::int64_t amount) { return {pool_, Claim::Direction::get, amount}; }

Claim Level::put(std::int64_t amount) { return {pool_, Claim::Direction::put, amount}; }

bool Level::try_get(std::int64_t amount) {
  if (amount < 0 || amount > pool_->spare_amount()) return false;
  pool_->add(-amount);
  return true;
}

bool Level::try_put(std::int64_t amount) {
  if (amount < 0 || amount > pool_->spare_room()) return false;
  pool_->add(amount);
  return true;
}

std::int64_t Level::top_up(std::int64_t amount) {
  const std::int64_t added = std::clamp<std::int64_t>(amount, 0, pool_->spare_room());
  pool_->add(added);
  return added;
}

}  // namespace orrery
