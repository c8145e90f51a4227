if(NOT TARGET tour OR NOT TARGET seed_sweep)
  return()
endif()
if(NOT has_posix OR CMAKE_CROSSCOMPILING)
  # The tests below drive the samples through a shell.
  add_test(NAME Tour.RunsInVirtualTime COMMAND tour --virtual)
  return()
endif()
orrery_test_folder()
add_dependencies(samples_test tour seed_sweep trade)
target_compile_definitions(samples_test PRIVATE
  TOUR="$<TARGET_FILE:tour>" SEED_SWEEP="$<TARGET_FILE:seed_sweep>" TRADE="$<TARGET_FILE:trade>"
  CTEST="${CMAKE_CTEST_COMMAND}" CMAKE="${CMAKE_COMMAND}" MANUAL="${PROJECT_SOURCE_DIR}/docs/testing.md")
