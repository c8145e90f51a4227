if(EMSCRIPTEN)
  message(STATUS "Skipping the time_sync sample: it needs UDP")
  return()
endif()

add_executable(time_sync main.cpp)
orrery_strict(time_sync)
target_link_libraries(time_sync PRIVATE
  orrery::orrery absl::flags absl::flags_parse absl::flags_usage ${asio_libraries})
