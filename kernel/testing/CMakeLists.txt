find_package(GTest CONFIG REQUIRED)

orrery_library(orrery_testing testing testing)
# A shared orrery hides this, so this library needs its own copy.
if(BUILD_SHARED_LIBS)
  target_sources(orrery_testing PRIVATE ../support/text.cpp)
endif()
target_link_libraries(orrery_testing PUBLIC orrery GTest::gmock PRIVATE absl::strings absl::time)
