orrery_test_folder(Boost::headers absl::int128 HIDDEN parts_test.cpp validator_test.cpp)
