# A library of its own, so that a release build optimises it, as it does not the tests.
add_library(released STATIC
  actors.cpp choices.cpp clocks.cpp commands.cpp crowds.cpp dates.cpp events.cpp frames.cpp
  play.cpp program.cpp queries.cpp runaways.cpp runs.cpp saves.cpp scripts.cpp transcript.cpp)
orrery_strict(released)
# In a unity build GCC takes each file for a header, and warns of its coroutines' frames.
target_compile_options(released PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_include_directories(released PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(released PUBLIC orrery::orrery)

orrery_test_folder(released)

add_executable(released_transcript main.cpp)
orrery_strict(released_transcript)
target_link_libraries(released_transcript PRIVATE released)
