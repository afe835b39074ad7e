#pragma once

#include <cstdint>

namespace pawl::simnet {

/// SplitMix64 (Steele, Lea and Flood), so that a seed means the same run with any library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
        return bits ^ (bits >> 31U);
    }
    /// Both ends are possible.
    template <class T>
    T between(T low, T high) {
        return low + static_cast<T>(next() % (static_cast<std::uint64_t>(high - low) + 1));
    }
    bool oneIn(unsigned odds) { return next() % odds == 0; }
    /// A chance of 0 draws no number.
    bool percent(unsigned chance) { return chance > 0 && next() % 100 < chance; }
    /// From -1 to 1.
    float signedUnit() { return static_cast<float>(between(-1000, 1000)) / 1000; }

private:
    std::uint64_t state_;
};

}  // namespace pawl::simnet
