add_executable(orrery_bench
  changes.cpp chart.cpp commands.cpp crowds.cpp delays.cpp effects.cpp faults.cpp main.cpp
  measures.cpp memory.cpp queues.cpp report.cpp results.cpp rewinding.cpp routes.cpp runner.cpp scale.cpp
  sweep.cpp world.cpp)
orrery_strict(orrery_bench)
# Each contender is optimised as it would be in a program of its own.
set_target_properties(orrery_bench PROPERTIES UNITY_BUILD OFF)
target_link_libraries(orrery_bench PRIVATE
  orrery::orrery absl::str_format absl::strings benchmark::benchmark ${asio_libraries})

if(TARGET orrery::testing)
  target_sources(orrery_bench PRIVATE fixture.cpp)
  target_link_libraries(orrery_bench PRIVATE orrery::testing)
  target_compile_definitions(orrery_bench PRIVATE ORRERY_BENCH_FIXTURE)
endif()

# ns-3 is under the GPL, so it is linked into this program only, which is never installed.
# Its headers do not compile as C++20.
find_path(NS3_INCLUDE_DIR ns3/simulator.h)
find_library(NS3_CORE_LIBRARY ns3-core)
if(NS3_INCLUDE_DIR AND NS3_CORE_LIBRARY)
  add_library(ns3_contender OBJECT ns3.cpp)
  set_target_properties(ns3_contender PROPERTIES CXX_STANDARD 17)
  target_include_directories(ns3_contender SYSTEM PRIVATE ${NS3_INCLUDE_DIR})
  target_link_libraries(ns3_contender PRIVATE benchmark::benchmark ${NS3_CORE_LIBRARY})
  target_link_libraries(orrery_bench PRIVATE ns3_contender)
  target_compile_definitions(orrery_bench PRIVATE ORRERY_BENCH_NS3)
endif()
