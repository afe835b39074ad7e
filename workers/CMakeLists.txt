# pawl::workers is apart from pawl::sim, which starts no threads and so links with none.
find_package(Threads REQUIRED)
pawl_add_library(workers thread_pool.cpp)
pawl_public_headers(workers include)
target_link_libraries(pawl_workers PUBLIC pawl::sim PRIVATE Threads::Threads)
