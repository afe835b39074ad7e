// What a room sends to one client, counted on the simulated network, so that the figures are exact
// and the same on any machine. They include frame headers, heartbeats and pongs, but not TCP's own.
//
//   bandwidth_bench                  Brawl with 8 busy players, and an idle replica
//   bandwidth_bench SCENE [TICKS]    a replica and viewers of a scene, with no commands
#include <cstdio>

#include "pawl/protocol/json.hpp"
#include "simnet/cluster.hpp"
#include "support/brawl_traffic.hpp"

namespace pawl::simnet {
namespace {

/// What one viewer was sent after its first frame, which places every body.
struct Audience {
    Peer* peer = nullptr;
    float rateHertz = 0;
    std::vector<Pose> poses{};
    std::uint64_t bytesAtStart = 0;
    std::uint64_t moves = 0;

    void count() {
        const std::vector<Pose>& latest = peer->core.scenery().poses;
        if (poses.empty()) bytesAtStart = peer->status().receivedBytes;
        for (std::size_t i = 0; i < std::min(poses.size(), latest.size()); ++i) {
            const bool still =
                poses[i].position == latest[i].position && poses[i].angle == latest[i].angle;
            moves += still ? 0 : 1;
        }
        poses = latest;
    }
};

void measure(const protocol::Scene& scene, Tick ticks) {
    Cluster cluster({[&] { return protocol::makeWorld(scene); }});
    const Peer& replica = cluster.add({.role = Role::spectator, .keepPoses = false});
    std::deque<Audience> viewers;
    for (const float rate : {60.0F, 20.0F, 10.0F}) {
        client::Options options{.feed = wire::Feed::viewer, .role = Role::spectator};
        options.view = {.rateHertz = rate, .packed = true, .eventMask = 0};
        Audience& viewer = viewers.emplace_back(Audience{&cluster.add(options), rate});
        viewer.peer->frameMicros = cluster.stepMicros;
        viewer.peer->onFrame = [&viewer] { viewer.count(); };
    }
    if (!cluster.runUntil([&] { return replica.live(); })) throw Error(ErrorCode::io, "no join");
    const std::uint64_t joinBytes = replica.status().receivedBytes;
    const Micros start = cluster.now;
    // Idle ticks come in batches only after a second, so the replica's second half is apart.
    if (!cluster.runTicks(ticks / 2)) throw Error(ErrorCode::io, "the room stopped");
    const std::uint64_t halfwayBytes = replica.status().receivedBytes;
    const Micros halfway = cluster.now;
    if (!cluster.runTicks(ticks - ticks / 2)) throw Error(ErrorCode::io, "the room stopped");
    const double elapsed = static_cast<double>(cluster.now - start) / seconds;

    std::printf("%u bodies, %.1f s with no commands\n",
                cluster.server.room().world().counts().bodies, elapsed);
    std::printf("replica: %.0f bytes to join, then %.0f bytes/s, and %.0f in the second half\n",
                static_cast<double>(joinBytes),
                static_cast<double>(replica.status().receivedBytes - joinBytes) / elapsed,
                static_cast<double>(replica.status().receivedBytes - halfwayBytes) * seconds /
                    static_cast<double>(cluster.now - halfway));
    for (const Audience& viewer : viewers) {
        const auto bytes =
            static_cast<double>(viewer.peer->status().receivedBytes - viewer.bytesAtStart);
        std::printf("viewer at %2.0f Hz, 1 mm: %.2f bytes a moving body, %.0f bytes/s\n",
                    static_cast<double>(viewer.rateHertz),
                    bytes / static_cast<double>(viewer.moves), bytes / elapsed);
    }
}

void measureBrawl() {
    std::printf("Brawl, 8 busy players for a minute; the most for any one, in bytes/s\n");
    std::printf("frames/s  aim       commands/s  received  sent  journal bytes/min\n");
    for (const std::uint32_t aimBits : {10U, 0U}) {
        for (const int framesPerSecond : {60, 240}) {
            const test::brawl::Traffic traffic = test::brawl::measureTraffic(
                {.framesPerSecond = framesPerSecond, .aimFractionBits = aimBits});
            std::printf("%8d  %-8s  %10.0f  %8.0f  %4.0f  %17.0f\n", framesPerSecond,
                        aimBits == 0 ? "exact" : "10 bits", traffic.commands, traffic.received,
                        traffic.sent, traffic.journalBytesPerMinute);
            static_cast<void>(std::fflush(stdout));
        }
    }
    for (const bool batches : {true, false}) {
        std::printf("idle replica, %s: %.0f bytes/s\n", batches ? "in batches" : "tick by tick",
                    test::brawl::measureIdleBytesPerSecond({.batchIdleTicks = batches}));
    }
}

}  // namespace
}  // namespace pawl::simnet

int main(int argc, char** argv) {
    namespace protocol = pawl::protocol;
    try {
        if (argc < 2) {
            pawl::simnet::measureBrawl();
            return 0;
        }
        const pawl::Bytes text = protocol::readFile(argv[1]);
        pawl::simnet::measure(protocol::readScene(protocol::asText(text), argv[1]),
                              argc > 2 ? std::stoull(argv[2]) : 1200);
        return 0;
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
        return 2;
    }
}
