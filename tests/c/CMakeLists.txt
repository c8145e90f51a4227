orrery_test_folder()
# C structs have no default member initialisers, which is what would quiet this warning.
target_compile_options(c_test PRIVATE -Wno-missing-field-initializers)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME CApi.HeadersAndManualAreValidC99
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/valid_c99.py
          ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR})
set_tests_properties(CApi.HeadersAndManualAreValidC99 PROPERTIES LABELS c TIMEOUT 300)

if(TARGET c_loop)
  add_test(NAME CLoopSample.PlaysThroughACopyover
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/c_loop.py $<TARGET_FILE:c_loop>)
  set_tests_properties(CLoopSample.PlaysThroughACopyover PROPERTIES LABELS c TIMEOUT 300)
endif()
