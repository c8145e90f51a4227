add_executable(mm1 main.cpp)
orrery_strict(mm1)
target_link_libraries(mm1 PRIVATE orrery::orrery)
