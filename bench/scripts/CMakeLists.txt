add_executable(scripts_bench main.cpp)
orrery_strict(scripts_bench)
target_link_libraries(scripts_bench PRIVATE orrery::orrery benchmark::benchmark_main)
