// As step.cpp, on four threads, which give the same hash as one.
#include <iomanip>
#include <iostream>
#include <pawl/thread_pool.hpp>

int main() {
    try {
        pawl::ThreadPool pool(4);
        const pawl::BodyDef ball{.shapes = {{.type = pawl::ShapeType::circle, .radius = 0.5F}}};
        pawl::World world({}, std::vector<pawl::Operation>{ball}, {.workers = &pool});
        while (world.tick() < 60) world.advance();
        std::cout << std::hex << std::setfill('0') << std::setw(16) << world.hash() << '\n';
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
