add_executable(sync_accuracy main.cpp simulation.cpp)
orrery_strict(sync_accuracy)
target_link_libraries(sync_accuracy PRIVATE orrery::orrery)
