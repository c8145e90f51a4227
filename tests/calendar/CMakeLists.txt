orrery_test_folder(absl::time)
