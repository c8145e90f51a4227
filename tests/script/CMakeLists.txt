orrery_test_folder()

if(TARGET mm1)
  add_test(NAME Mm1.MatchesQueueingTheory COMMAND mm1)
  set_tests_properties(Mm1.MatchesQueueingTheory PROPERTIES LABELS script)
endif()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(simpy_twins simpy_twins.cpp)
orrery_strict(simpy_twins)
target_link_libraries(simpy_twins PRIVATE orrery::orrery)

# A distribution's SimPy belongs to its own Python, which need not be the first on the path.
find_program(ORRERY_SIMPY_PYTHON python3 HINTS /usr/bin DOC "A Python that can import SimPy")
if(ORRERY_SIMPY_PYTHON)
  add_test(NAME Simpy.GivesTheSameTimelines COMMAND
    ${ORRERY_SIMPY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/simpy_twins.py $<TARGET_FILE:simpy_twins>)
else()
  add_test(NAME Simpy.GivesTheSameTimelines COMMAND
    ${CMAKE_COMMAND} -E echo "Skipped: SimPy is not installed, nor is Python")
endif()
set_tests_properties(Simpy.GivesTheSameTimelines PROPERTIES
  LABELS script SKIP_REGULAR_EXPRESSION "Skipped: SimPy is not installed")
