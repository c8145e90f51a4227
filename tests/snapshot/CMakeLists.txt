orrery_test_folder(absl::int128 Boost::headers)
target_compile_definitions(snapshot_test PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
