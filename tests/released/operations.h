#pragma once

// The operations of each part of the library, and what those of one part need from another.

#include <array>
#include <string_view>
#include <vector>

#include "released/program.h"

namespace orrery::released {

// events.cpp

inline constexpr std::array<std::string_view, 4> kind_names{"plain", "hooked", "bookkeeper",
                                                            "spare"};
/// No program looks for this name. The first release did not always find the event of an input.
inline constexpr std::string_view input_kind = "sent";

Menu event_operations();
void define_kind(Program& p, std::string_view name);
/// The name of a kind, which but for a blunder is defined.
std::string_view pick_kind(Program& p);
/// The body of every callback that is given its event.
void on_event(Program& p, Event& event, int id);
/// Null unless the setting and the dice allow one.
CancelHook pick_hook(Program& p, bool transient);
bool pick_transient(Program& p, bool closure);
IfExists pick_if_exists(Program& p, std::string_view name);
CancelReason pick_reason(Program& p);
void schedule_on(Program& p, const Clock& clock);
void cancel_event(Program& p, Pid pid);
void cancel_named(Program& p, const Clock& clock, std::string_view name);
void reschedule_event(Program& p, Pid pid);

/// A capture whose destructor makes operations.
class Keepsake {
 public:
  Keepsake(Program& p, int id) : program_(&p), id_(id) {}
  Keepsake(Keepsake&& other) noexcept
      : program_(std::exchange(other.program_, nullptr)), id_(other.id_) {}
  Keepsake& operator=(Keepsake&&) = delete;
  ~Keepsake() {
    if (program_ != nullptr) program_->called("destroyed", id_);
  }

  void operator()(Event& event) const { on_event(*program_, event, id_); }

 private:
  Program* program_;
  int id_;
};

// clocks.cpp

Menu clock_operations();
Clock add_clock_to(Program& p, const Clock& parent);
void cancel_clock(Program& p, const Clock& clock);
bool is_within(const Clock& inner, const Clock& outer);

// actors.cpp

Menu actor_operations();
/// Null if there is none.
Actor pick_actor(Program& p);
void add_actor(Program& p);
/// Returns whether the command was accepted.
bool submit_to(Program& p, const Actor& actor);
std::vector<QueueEntry> queue_of(Program& p, const Actor& actor);
/// Whether suspended commands help to fill its queue. What a submit then does is not promised.
bool is_jammed(Program& p, const Actor& actor);
/// The actor whose `clock()` this is, or null.
Actor actor_with_clock(const Program& p, const Clock& clock);
/// Whether it is a command's sub-queue, or beneath one.
bool is_in_stages(const Clock& clock);
/// Whether something may be taken off this clock. In an actor's move that could end another's
/// stages, and which of the two then goes on first is not promised.
bool may_drain(const Program& p, const Clock& clock);
/// Whether no actor beneath it is having its turn. What pausing one then does is not promised.
bool may_pause(const Program& p, const Clock& clock);

// commands.cpp

/// Starts the names of commands and their sub-queues, and no other that the program gives.
inline constexpr std::string_view command_prefix = "do_";

/// Makes the world's `Actors`, and defines the same commands for a seed every time.
void open_actors(Program& p, bool all_commands);
std::string pick_command(Program& p);
std::string pick_args(Program& p);
SubmitOptions pick_submit_options(Program& p, const Actor& actor);

// The rest have a file each.

Menu query_operations();
Menu run_operations();
RunOptions pick_run_options(Program& p);
Menu save_operations();
Menu crowd_operations();
void add_crowd(Program& p, bool of_clocks);
Menu date_operations();
void open_game_clock(Program& p);
When pick_when(Program& p);
Menu script_operations();
Menu frame_operations();
void run_away(Program& p);

}  // namespace orrery::released
