#include "support/brawl_traffic.hpp"

#include <algorithm>

#include "simnet/cluster.hpp"
#include "support/brawl.hpp"

namespace pawl::test::brawl {
namespace {

using simnet::millis;
using simnet::seconds;

struct Counters {
    std::vector<std::uint64_t> received{};
    std::vector<std::uint64_t> sent{};
    std::uint64_t journal = 0;
    std::uint64_t commands = 0;
};

Counters countersOf(simnet::Cluster& cluster) {
    Counters counters;
    for (const simnet::Peer& peer : cluster.peers) {
        if (!peer.live() || peer.status().desyncs > 0) {
            throw Error(ErrorCode::io, "a player has desynced or dropped out");
        }
        counters.received.push_back(peer.status().receivedBytes);
        counters.sent.push_back(peer.sentBytes);
        const auto player = cluster.server.room().world().player(peer.status().player);
        counters.commands += player.value_or(PlayerState{}).lastSequence;
    }
    for (const auto& [name, bytes] : cluster.server.disk->files) {
        if (name.ends_with(".segment")) counters.journal += bytes.size();
    }
    return counters;
}

double mostGained(const std::vector<std::uint64_t>& before,
                  const std::vector<std::uint64_t>& after) {
    std::uint64_t most = 0;
    for (std::size_t i = 0; i < before.size(); ++i) most = std::max(most, after[i] - before[i]);
    return static_cast<double>(most);
}

void addPlayer(simnet::Cluster& cluster, const TrafficPlan& plan) {
    client::Options options{.role = Role::player, .keepPoses = false};
    options.aimFractionBits = plan.aimFractionBits;
    simnet::Peer& peer = cluster.add(options, {48 * millis, 4 * millis});
    peer.frameMicros = seconds / plan.framesPerSecond;
    peer.driftPerMillion = cluster.random.between(-200, 200);
    peer.onNotice = [](const client::Notice& /*notice*/) {};
    peer.onFrame = [&peer,
                    hands = BusyPlayer(cluster.random.next(), plan.framesPerSecond)]() mutable {
        if (peer.live()) hands.next().sendTo(peer.core);
    };
}

}  // namespace

Traffic measureTraffic(const TrafficPlan& plan) {
    constexpr int never = 1'000'000;
    simnet::Cluster cluster(
        {.makeWorld = makeWorld, .rulesFile = rulesFile(), .gameSettings = settings(never, never)});
    cluster.stepMicros = millis / 2;
    for (int player = 0; player < plan.players; ++player) addPlayer(cluster, plan);
    cluster.runFor(3 * seconds);

    const Counters before = countersOf(cluster);
    cluster.runFor(plan.seconds * seconds);
    const Counters after = countersOf(cluster);
    const double elapsed = plan.seconds;
    return {mostGained(before.received, after.received) / elapsed,
            mostGained(before.sent, after.sent) / elapsed,
            static_cast<double>(after.journal - before.journal) * 60 / elapsed,
            static_cast<double>(after.commands - before.commands) / elapsed};
}

double measureIdleBytesPerSecond(const client::Options& options) {
    constexpr int elapsed = 10;
    simnet::Cluster cluster({makeWorld});
    const simnet::Peer& peer = cluster.add(options);
    cluster.runFor(3 * seconds);
    const Counters before = countersOf(cluster);
    cluster.runFor(elapsed * seconds);
    if (peer.status().tick + 10 < cluster.server.room().world().tick()) {
        throw Error(ErrorCode::io, "the client has fallen behind");
    }
    return mostGained(before.received, countersOf(cluster).received) / elapsed;
}

}  // namespace pawl::test::brawl
