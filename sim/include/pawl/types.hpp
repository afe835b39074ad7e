// The vocabulary of every Pawl header: vectors, ids and errors. Units are metres, kilograms,
// seconds and radians, with y up and counter-clockwise positive.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace pawl {

/// Rises whenever any simulation result changes by a bit.
inline constexpr std::uint32_t simulationRevision = 2;

template <class T>
struct Vector2 {
    T x{};
    T y{};
    friend constexpr bool operator==(const Vector2&, const Vector2&) = default;
};

/// A direction, a velocity or a point in a body's own frame.
using Vec2 = Vector2<float>;
/// A point in the world.
using Point = Vector2<double>;

template <class T>
using Optional = std::optional<T>;

using Bytes = std::vector<std::uint8_t>;

/// The number of steps taken.
using Tick = std::uint64_t;

using PlayerId = std::uint32_t;
/// The scene, the server and its rules. It may do anything, and owns what no player does.
inline constexpr PlayerId hostPlayer = 0;

/// Names a body, joint, part or link for good. Its creator picks it, counting up from 1, so a
/// client can build on what it has just created. The zero id names nothing.
struct Id {
    PlayerId player = 0;
    std::uint32_t counter = 0;

    explicit constexpr operator bool() const { return counter != 0; }
    friend constexpr bool operator==(const Id&, const Id&) = default;
    friend constexpr std::strong_ordering operator<=>(const Id&, const Id&) = default;
};

/// "player:counter".
std::string toString(Id id);

enum class ErrorCode : std::uint8_t {
    none,
    /// Malformed or contradictory.
    invalid,
    /// A number is NaN or outside its range.
    outOfRange,
    /// A stale or unknown id or name.
    notFound,
    /// The id or name is in use, or was.
    taken,
    /// A setting meant for another kind of joint.
    misuse,
    /// Past a stated size, quota or rate.
    limit,
    /// The player may not do this.
    forbidden,
    /// A retry of a command that has already run.
    duplicate,
    /// Refused by the game's rules.
    vetoed,
    /// A wire protocol or file format that this build does not speak.
    version,
    /// Stored or received data is damaged.
    corrupt,
    /// The network or the disk failed.
    io,
};

/// What Pawl throws for bad input. The object that threw is unchanged.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
    [[nodiscard]] ErrorCode code() const { return code_; }

private:
    ErrorCode code_;
};

}  // namespace pawl
