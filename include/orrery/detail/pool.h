#pragma once

// What a `Resource`, a `Store` and a `Level` have in common: a quantity, and lines of scripts that
// wait to lower or raise it.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "orrery/clock.h"
#include "orrery/detail/export.h"
#include "orrery/detail/line.h"
#include "orrery/detail/wait.h"

namespace orrery::detail {

class Claim;

/// A grant only sets an amount, or room for it, aside. The quantity changes when the script resumes
/// and commits its claim, so withdrawing one can neither lose anything nor overfill the pool.
///
/// Claims share the pool, so its owner may go first.
class ORRERY_API Pool : public std::enable_shared_from_this<Pool> {
 public:
  /// `noun` is a literal, for errors. Bad figures give a pool that is closed.
  Pool(std::string_view noun, std::int64_t capacity, std::int64_t amount);

  [[nodiscard]] std::int64_t capacity() const { return capacity_; }
  /// With what is set aside. Negative for a resource that has shrunk below its use.
  [[nodiscard]] std::int64_t amount() const { return amount_; }
  [[nodiscard]] std::int64_t promised() const { return out_.promised; }
  [[nodiscard]] std::size_t waiting_to_get() const { return out_.waiting; }
  [[nodiscard]] std::size_t waiting_to_put() const { return in_.waiting; }

  /// How much can be taken or added now, without passing anyone in line. None on the wrong thread.
  [[nodiscard]] std::int64_t spare_amount() const;
  [[nodiscard]] std::int64_t spare_room() const;
  [[nodiscard]] bool open() const { return why_closed_.empty(); }

  /// Changes the amount, and grants what that allows. The error handler may run.
  void add(std::int64_t change);
  /// Fails every claim from now on, except a get that is granted. The first reason stands.
  void close(std::string_view why);

 private:
  friend class Claim;

  /// The claims in one direction.
  struct Side {
    /// By priority. A line may be empty.
    std::map<int, Line<Claim>, std::greater<>> lines;
    std::size_t waiting = 0;
    Line<Claim> granted;
    std::int64_t promised = 0;

    Claim* first();
  };

  [[nodiscard]] std::int64_t available(const Side& side) const;
  void serve();
  bool serve_first(Side& side);
  void turn_away(Claim& claim) const;

  std::string_view noun_;
  std::int64_t capacity_;
  std::int64_t amount_;
  Side out_;
  Side in_;
  std::string why_closed_;
  /// That of the latest to wait, for its thread.
  Clock clock_;
};

class ORRERY_API Claim : public Wait {
 public:
  enum class Direction : std::uint8_t { get, put };

  Claim(std::shared_ptr<Pool> pool, Direction direction, std::int64_t amount, int priority = 0)
      : pool_(std::move(pool)), amount_(amount), priority_(priority), direction_(direction) {}

  /// Moves the amount that was granted.
  void take();

 protected:
  [[nodiscard]] const std::shared_ptr<Pool>& pool() const { return pool_; }
  /// How many earlier grants have yet to be taken.
  [[nodiscard]] std::size_t position() const;

 private:
  friend class Pool;
  enum class Standing : std::uint8_t { none, in_line, granted };

  void begin() override;
  void withdraw() noexcept override;
  [[nodiscard]] Pool::Side& side() const;
  void step_out() noexcept;
  void grant();

  std::shared_ptr<Pool> pool_;
  std::int64_t amount_;
  int priority_;
  Direction direction_;
  Standing standing_ = Standing::none;
};

}  // namespace orrery::detail
