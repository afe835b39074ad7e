// Explains a desync bundle: prints the first tick that differs, the verdict and each wrong field.
//
//   consumer_explain DATA/ROOM/desyncs/FILE.desync
#include <iostream>
#include <pawl/replay/bundle.hpp>

int main(int argc, char** argv) {
    using namespace pawl::replay;
    try {
        if (argc != 2) throw std::invalid_argument("usage: consumer_explain BUNDLE");
        const Divergence found = explainBundle(Recording(argv[1]).bundle());
        std::cout << "tick " << found.tick << ": " << pawl::nameOf(found.verdict) << '\n';
        for (const pawl::protocol::Difference& difference : found.differences) {
            std::cout << describe(difference) << '\n';
        }
        if (!found.note.empty()) std::cout << found.note << '\n';
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
