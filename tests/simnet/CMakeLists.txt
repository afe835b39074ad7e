# The simulated network, disk and clock, which a benchmark uses too.
pawl_add_library(simnet cluster.cpp disk.cpp server.cpp)
target_include_directories(pawl_simnet PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/server)
target_link_libraries(pawl_simnet PUBLIC pawl::client_core pawl::server_core)

pawl_add_test(simnet_tests scripted pawl::simnet pawl::example_rules)
target_include_directories(simnet_tests PRIVATE ${PROJECT_SOURCE_DIR}/sim)
pawl_add_test(lane_tests lane pawl::simnet)
target_include_directories(lane_tests PRIVATE ${PROJECT_SOURCE_DIR}/protocol)
pawl_add_library(brawl_traffic ../support/brawl_traffic.cpp)
target_link_libraries(pawl_brawl_traffic PUBLIC pawl::simnet pawl::brawl)
pawl_add_test(brawl_tests brawl pawl::brawl_traffic)
pawl_add_test(simulator_tests seeded pawl::simnet)
file(GLOB life_cycle CONFIGURE_DEPENDS life_cycle/*.cpp)
target_sources(simulator_tests PRIVATE ${life_cycle})

# Long runs of seeds are worth the longer build. Unoptimised copies of the standard templates would
# also replace the libraries' own at link time.
foreach(target pawl_simnet simulator_tests brawl_tests pawl_brawl_traffic)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()
