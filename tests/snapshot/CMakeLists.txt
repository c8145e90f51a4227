orrery_test_folder(absl::int128 Boost::headers HIDDEN file_test.cpp own_sections_test.cpp)
