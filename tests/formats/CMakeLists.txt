if(NOT TARGET orrery::formats)
  return()
endif()

orrery_test_folder(orrery::formats)
if(TARGET almanac AND has_posix AND NOT CMAKE_CROSSCOMPILING)
  add_dependencies(formats_test almanac)
  target_compile_definitions(formats_test PRIVATE ORRERY_ALMANAC="$<TARGET_FILE:almanac>")
endif()
