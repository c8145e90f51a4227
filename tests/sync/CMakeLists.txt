orrery_test_folder()

set(simulation ${PROJECT_SOURCE_DIR}/bench/sync_accuracy)
target_sources(sync_test PRIVATE ${simulation}/simulation.cpp)
target_include_directories(sync_test PRIVATE ${simulation})

if(TARGET time_sync AND NOT CMAKE_CROSSCOMPILING)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME TimeSyncSample.TwoProcessesAgreeOverUdp
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/two_processes.py
            $<TARGET_FILE:time_sync>)
  set_tests_properties(TimeSyncSample.TwoProcessesAgreeOverUdp PROPERTIES LABELS sync TIMEOUT 300)
endif()
