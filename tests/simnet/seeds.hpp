// What the seeded tests share: choosing seeds, and reporting what became of them.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <iostream>
#include <map>

#include "simnet/network.hpp"

namespace pawl::simnet {

/// What happened over some runs, to show that the faults really struck.
using Tally = std::map<std::string, std::uint64_t>;

/// Throws std::runtime_error with the complaint.
inline void require(bool holds, const std::function<std::string()>& complaint) {
    if (!holds) throw std::runtime_error(complaint());
}

inline std::int64_t faultPercent() {
    const char* chosen = std::getenv("PAWL_FAULT_PERCENT");
    return chosen != nullptr ? std::stoll(chosen) : 100;
}

/// How long each seed's faults go on. PAWL_FAULT_PERCENT scales it, to trade depth for seeds.
inline Micros faultTime(Micros usual) {
    return usual * faultPercent() / 100;
}

/// PAWL_SEEDS=FIRST-LAST picks the seeds, and PAWL_SEEDS=N runs one with its log. Over 100 seeds or
/// more, the tally must show each of `paths`.
inline void runSeeds(const std::function<void(std::uint64_t seed, Tally&, bool traced)>& run,
                     std::initializer_list<const char*> paths) {
    const char* chosen = std::getenv("PAWL_SEEDS");
    const std::string range = chosen != nullptr ? chosen : "1-300";
    const std::uint64_t first = std::stoull(range);
    const std::uint64_t last = std::stoull(range.substr(range.find('-') + 1));
    Tally tally;
    for (std::uint64_t seed = first; seed <= last; ++seed) {
        try {
            run(seed, tally, first == last);
        } catch (const std::exception& error) {
            ADD_FAILURE() << "seed " << seed << ": " << error.what()
                          << "\nRun it alone, with its log: PAWL_SEEDS=" << seed
                          << " PAWL_FAULT_PERCENT=" << faultPercent();
            if (++tally["failed seeds"] == 10) break;
        }
    }
    for (const auto& [what, count] : tally) std::cout << what << ": " << count << '\n';

    if (last - first + 1 < 100) return;
    for (const char* path : paths) EXPECT_GT(tally[path], 0U) << "no seed reached: " << path;
}

}  // namespace pawl::simnet
