#include "terminal.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>

// Otherwise it makes macros of names such as move, erase and timeout.
#define NCURSES_NOMACROS
#include <curses.h>

namespace rogue {
namespace {

constexpr int control_d = 4;

/// In the order of `Colour`, whose values number the colour pairs. Pair 0 is the terminal's own.
constexpr std::array<NCURSES_COLOR_T, 7> palette{
    COLOR_WHITE, COLOR_RED, COLOR_GREEN, COLOR_YELLOW, COLOR_BLUE, COLOR_MAGENTA, COLOR_CYAN};
/// In the order of `Weight`.
constexpr std::array<chtype, 4> weights{A_NORMAL, A_DIM, A_BOLD, A_REVERSE};

void start_colours() {
  if (!has_colors() || start_color() == ERR) return;
  const NCURSES_COLOR_T background = use_default_colors() == OK ? -1 : COLOR_BLACK;
  for (std::size_t pair = 1; pair < palette.size(); ++pair) {
    init_pair(static_cast<NCURSES_PAIRS_T>(pair), palette.at(pair), background);
  }
}

chtype to_curses(Cell cell) {
  const int pair = has_colors() ? static_cast<int>(cell.style.colour) : 0;
  return static_cast<unsigned char>(cell.glyph) | static_cast<chtype>(COLOR_PAIR(pair)) |
         weights.at(static_cast<std::size_t>(cell.style.weight));
}

std::optional<char> from_curses(int key) {
  switch (key) {
    case KEY_LEFT:
      return 'h';
    case KEY_DOWN:
      return 'j';
    case KEY_UP:
      return 'k';
    case KEY_RIGHT:
      return 'l';
    default:
      if (key < ' ' || key > '~') return std::nullopt;
      return static_cast<char>(key);
  }
}

/// A signal, such as that of a resize, ends the wait early.
bool wait_for_input(orrery::Time timeout) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(timeout);
  return poll(&input, 1, static_cast<int>(milliseconds.count())) > 0;
}

}  // namespace

absl::StatusOr<Terminal> Terminal::open() {
  if (isatty(STDOUT_FILENO) == 0) {
    return absl::FailedPreconditionError("standard output is not a terminal");
  }
  Terminal terminal(newterm(nullptr, stdout, stdin));
  if (!terminal.curses_ || tigetstr("cup") == nullptr) {
    return absl::FailedPreconditionError(
        "TERM does not name a terminal whose cursor can be moved; try TERM=xterm");
  }
  cbreak();
  noecho();
  curs_set(0);
  keypad(stdscr, true);
  nodelay(stdscr, true);
  set_escdelay(50);
  start_colours();
  return terminal;
}

void Terminal::Restore::operator()(screen* curses) const {
  endwin();
  delscreen(curses);
}

void Terminal::show(const Screen& cells) {
  erase();
  too_small_ = COLS < screen_width || LINES < screen_height;
  if (too_small_) {
    printw("The game needs %dx%d.\nThis is %dx%d.\nEnlarge it, or quit with Ctrl-D.", screen_width,
           screen_height, COLS, LINES);
  } else {
    int y = 0;
    for (const auto& row : cells.rows) {
      wmove(stdscr, y++, 0);
      for (const Cell cell : row) addch(to_curses(cell));
    }
  }
  refresh();
}

std::optional<char> Terminal::read_key(orrery::Time timeout) {
  // ncurses may have read ahead, so ask it before sleeping.
  int key = getch();
  if (key == ERR) {
    const bool readable = wait_for_input(timeout);
    key = getch();
    // ncurses reports a timeout and the end of input alike. Only the end stays readable and empty.
    if (readable && key == ERR && wait_for_input({})) closed_ = true;
  }
  if (key == control_d) closed_ = true;
  return too_small_ ? std::nullopt : from_curses(key);
}

}  // namespace rogue
