orrery_test_folder(HIDDEN forged_save_test.cpp)
