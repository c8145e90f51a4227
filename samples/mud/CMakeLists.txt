if(NOT has_posix)
  message(STATUS "Skipping the MUD sample: it needs POSIX")
  return()
endif()

# Everything but main(), so that tests and benchmarks can link it.
add_library(mud_core STATIC
  game/chase.cpp
  game/condition.cpp
  game/errand.cpp
  game/fighting.cpp
  game/fire.cpp
  game/fireball.cpp
  game/game.cpp
  game/holidays.cpp
  game/information.cpp
  game/life.cpp
  game/mana.cpp
  game/map.cpp
  game/melee.cpp
  game/miller.cpp
  game/moving.cpp
  game/queue.cpp
  game/sky.cpp
  game/spells.cpp
  game/staff.cpp
  game/state.cpp
  game/text.cpp
  game/upgrade.cpp
  game/world.cpp
  net/connection.cpp
  net/server.cpp
  net/telnet.cpp
  host.cpp
  options.cpp)
orrery_strict(mud_core)
target_include_directories(mud_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mud_core PUBLIC orrery::orrery absl::str_format PRIVATE Boost::headers)

add_executable(mud main.cpp)
orrery_strict(mud)
target_link_libraries(mud PRIVATE mud_core)
