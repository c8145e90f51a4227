if(NOT TARGET roguelike)
  return()
endif()

orrery_test_folder(roguelike_game)
add_dependencies(roguelike_test roguelike)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME RoguelikeSample.PlaysInAPseudoTerminal
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/terminal.py $<TARGET_FILE:roguelike>)
set_tests_properties(RoguelikeSample.PlaysInAPseudoTerminal PROPERTIES LABELS roguelike TIMEOUT 600)
