if(TARGET orrery::testing)
  orrery_test_folder(orrery::testing)
endif()
