orrery_test_folder(Boost::headers absl::int128)
