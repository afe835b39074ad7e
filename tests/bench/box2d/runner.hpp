// The `run` and `bench` commands of docs/cli.md, for a peer engine.
// A peer supplies a class with the members that `run` and `bench` call below.
#pragma once

#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

using Json = nlohmann::json;

// The scene asks for something that this peer lacks: exit status 9.
struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class Vec>
Vec vec(const Json& object, const char* key, double x = 0, double y = 0) {
    using Scalar = decltype(Vec::x);
    if (object.contains(key)) {
        x = object[key][0];
        y = object[key][1];
    }
    return {static_cast<Scalar>(x), static_cast<Scalar>(y)};
}

// The angle equal to `wrapped`, modulo a turn, that is nearest to `expected`.
inline double unwrap(double wrapped, double expected) {
    return expected + std::remainder(wrapped - expected, 2 * M_PI);
}

template <class Work>
double milliseconds(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

template <class Peer>
void run(Peer& peer, const std::multimap<int, Json>& script, int ticks, int every) {
    Json events = Json::array();
    for (int tick = 0; tick < ticks;) {
        for (auto [it, end] = script.equal_range(tick); it != end; ++it) peer.apply(it->second);
        peer.step();
        peer.observe(++tick, events);
        if (tick != ticks && (every == 0 || tick % every != 0)) continue;
        char hash[17];
        std::snprintf(hash, sizeof hash, "%016llx", static_cast<unsigned long long>(peer.hash()));
        std::cout << Json{{"tick", tick},
                          {"hash", hash},
                          {"bodies", peer.bodies()},
                          {"joints", peer.joints()},
                          {"events", events}}
                  << '\n';
        events = Json::array();
    }
}

template <class Peer>
void bench(Peer& peer, const std::multimap<int, Json>& script, int ticks) {
    double step = 0, hash = 0;
    [[maybe_unused]] volatile uint64_t kept = 0;  // Or link-time optimisation drops the hash.
    for (auto [it, end] = script.equal_range(0); it != end; ++it) peer.apply(it->second);
    peer.step();  // the first tick builds every pair, and is not counted
    for (int tick = 1; tick <= ticks; ++tick) {
        for (auto [it, end] = script.equal_range(tick); it != end; ++it) peer.apply(it->second);
        step += milliseconds([&] { peer.step(); });
        hash += milliseconds([&] { kept = peer.hash(); });
    }
    std::vector<uint8_t> image;
    peer.save(image);
    double save = 1e9, restore = 1e9;
    for (int i = 0; i < 5; ++i) {
        save = std::min(save, milliseconds([&] { peer.save(image); }));
        restore = std::min(restore, milliseconds([&] { peer.restore(image); }));
    }
    std::cout << Json{{"step_ms", step / ticks},
                      {"hash_ms", hash / ticks},
                      {"save_ms", save},
                      {"restore_ms", restore},
                      {"snapshot_bytes", image.size()}}
              << '\n';
}

template <class Peer>
int peerMain(int argc, char** argv) try {
    const std::vector<std::string> args(argv, argv + argc);
    const auto option = [&](const char* name, int fallback) {
        for (size_t i = 3; i + 1 < args.size(); ++i)
            if (args[i] == name) return std::stoi(args[i + 1]);
        return fallback;
    };
    const Json scene = Json::parse(std::ifstream(args.at(2)));
    Peer peer(scene, option("--threads", 1));
    for (const Json& body : scene.value("bodies", Json::array())) peer.createBody(body);
    for (const Json& joint : scene.value("joints", Json::array())) peer.createJoint(joint);
    if (scene.contains("links")) throw Unsupported("links");
    std::multimap<int, Json> script;
    for (const Json& command : scene.value("script", Json::array()))
        script.emplace(command["tick"], command);
    if (args[1] == "bench")
        bench(peer, script, option("--ticks", 60));
    else
        run(peer, script, option("--ticks", 60), option("--every", 0));
    return 0;
} catch (const Unsupported& lack) {
    std::cerr << "unsupported: " << lack.what() << '\n';
    return 9;
}
