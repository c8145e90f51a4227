if(NOT has_posix)
  message(STATUS "Skipping the roguelike sample: it needs POSIX")
  return()
endif()
set(CURSES_NEED_NCURSES TRUE)
find_package(Curses QUIET)
if(NOT CURSES_FOUND)
  message(STATUS "Skipping the roguelike sample: ncurses was not found")
  return()
endif()

# All of the game that needs no terminal. The tests link this.
add_library(roguelike_game STATIC
  commands.cpp forecast.cpp game.cpp generate.cpp levels.cpp map.cpp monsters.cpp rules.cpp save.cpp
  scenery.cpp session.cpp sight.cpp spells.cpp upgrade.cpp view.cpp)
orrery_strict(roguelike_game)
target_include_directories(roguelike_game PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(roguelike_game PUBLIC orrery::orrery PRIVATE absl::str_format)

add_executable(roguelike main.cpp options.cpp terminal.cpp)
orrery_strict(roguelike)
target_include_directories(roguelike SYSTEM PRIVATE ${CURSES_INCLUDE_DIRS})
target_link_libraries(roguelike PRIVATE roguelike_game ${CURSES_LIBRARIES})
