orrery_test_folder(HIDDEN queue_test.cpp tournament_test.cpp)
