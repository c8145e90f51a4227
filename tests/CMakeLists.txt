find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Makes <label>_test from the calling folder's *_test.cpp files, with the folder's name as the CTest
# label. The arguments are further libraries to link.
function(orrery_test_folder)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME label)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${label}_test ${sources})
  orrery_strict(${label}_test)
  # Optimising GoogleTest's macros would double the build's time and test nothing more.
  target_compile_options(${label}_test PRIVATE -O0)
  # In a unity build GCC takes each test file for a header, and warns of its coroutines' frames.
  target_compile_options(${label}_test PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_compile_definitions(${label}_test PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
  target_include_directories(${label}_test PRIVATE
    ${PROJECT_SOURCE_DIR}/kernel ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${label}_test PRIVATE
    orrery::orrery absl::strings GTest::gmock_main ${ARGN} $<TARGET_NAME_IF_EXISTS:orrery_hidden>)
  gtest_discover_tests(${label}_test
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label} TIMEOUT 600)
endfunction()

find_package(absl CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED)
orrery_add_subdirectories()
