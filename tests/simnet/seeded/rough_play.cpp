#include "simnet/seeded/rough_play.hpp"

namespace pawl::simnet {
namespace {

constexpr std::uint32_t floodChannel = 1000;
/// Heaps upon heaps would take most of a run's time.
constexpr std::size_t maxBodiesBeforeHeap = 1;

std::vector<Operation> messageFlood(Random& random) {
    const PostGameMessage message{floodChannel, Bytes(random.between(8U, 2048U), 0x55)};
    std::vector<Operation> flood(random.between(4U, 12U), message);
    return flood;
}

std::vector<Operation> heapOfShapes(Random& random) {
    const Point spot{6.0 * random.signedUnit(), 1};
    const auto lump = [&](unsigned circles) {
        return BodyDef{.settings = {.position = spot, .awake = !random.oneIn(4)},
                       .shapes = std::vector(circles, ShapeDef{.radius = 0.5F})};
    };
    // The large one goes last, or a small budget would refuse the command before it could cost
    // more.
    return {lump(random.between(1U, 4U)), lump(random.between(100U, 200U))};
}

std::vector<Operation> teleports(Random& random, const Ref& body) {
    std::vector<Operation> hops;
    for (unsigned left = random.between(20U, 100U); left > 0; --left) {
        hops.emplace_back(SetBody{body, {.position = Point{left % 2 == 0 ? -8.0 : 8.0, 2}}});
    }
    return hops;
}

}  // namespace

std::vector<Operation> roughCommand(Random& random, std::span<const Id> own, Tally& tally) {
    const int kind = random.between(0, 3);
    if (kind == 0 && own.size() <= maxBodiesBeforeHeap) {
        ++tally["rough: heaps"];
        return heapOfShapes(random);
    }
    if (kind == 1) {
        ++tally["rough: teleports"];
        return teleports(random, own.empty() ? Ref("crate") : Ref(own.front()));
    }
    ++tally["rough: floods"];
    return messageFlood(random);
}

}  // namespace pawl::simnet
