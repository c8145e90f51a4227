if(NOT TARGET mud)
  return()
endif()
orrery_test_folder(mud_core)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(suite IN ITEMS Playing Starting Saving Limits)
  add_test(NAME MudOverLoopback.${suite}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end.py
            $<TARGET_FILE:mud> ${suite})
  set_tests_properties(MudOverLoopback.${suite} PROPERTIES LABELS mud TIMEOUT 600)
endforeach()
