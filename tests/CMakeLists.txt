include(GoogleTest)

function(orrery_add_tests target label)
  if(CMAKE_CROSSCOMPILING)
    # An emulator takes longer to start than most tests take to run.
    add_test(NAME ${target} COMMAND ${target} --gtest_brief=1)
    set_tests_properties(${target} PROPERTIES LABELS ${label} TIMEOUT 1800)
  else()
    gtest_discover_tests(${target}
      DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label} TIMEOUT 600)
  endif()
endfunction()

# The further arguments are the libraries to link.
function(orrery_test_program target label sources)
  add_executable(${target} ${sources})
  orrery_strict(${target})
  # Optimising GoogleTest's macros would double the build's time and test nothing more.
  target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
  # In a unity build GCC takes each test file for a header, and warns of its coroutines' frames.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_compile_definitions(${target} PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/kernel ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE ${ARGN} absl::strings GTest::gmock_main)
  orrery_add_tests(${target} ${label})
endfunction()

# Makes <label>_test from the calling folder's *_test.cpp files, with the folder's name as the CTest
# label. The arguments are further libraries to link; then, after HIDDEN, the files that use private
# parts. With a shared library those make <label>_hidden_test, so that the rest test that library.
# After POSIX come the files that need its processes, users or shell.
function(orrery_test_folder)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "HIDDEN;POSIX")
  set(libraries ${arg_UNPARSED_ARGUMENTS})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME label)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
  if(NOT has_posix)
    list(REMOVE_ITEM sources ${arg_POSIX} "")
    list(REMOVE_ITEM arg_HIDDEN ${arg_POSIX} "")
  endif()
  set(public ${sources})
  list(REMOVE_ITEM public ${arg_HIDDEN} "")
  if(NOT BUILD_SHARED_LIBS OR NOT public)
    orrery_test_program(${label}_test ${label} "${sources}" orrery_hidden ${libraries})
    return()
  endif()
  orrery_test_program(${label}_test ${label} "${public}" orrery::orrery ${libraries})
  if(arg_HIDDEN)
    orrery_test_program(${label}_hidden_test ${label} "${arg_HIDDEN}" orrery_hidden ${libraries})
  endif()
endfunction()

orrery_add_subdirectories()
