# A program of its own, since it replaces operator new.
orrery_test_folder()
