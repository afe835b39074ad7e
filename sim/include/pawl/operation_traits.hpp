// What the code that runs, budgets and sends operations must know of each one. Every operation
// declares its `traits`, and commands.hpp checks at compile time that none is missing.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pawl {

/// How an operation can fail, which decides what it takes to apply a command whole or not at all.
enum class OperationKind : std::uint8_t {
    /// Cannot fail once it is checked, and has no bearing on whether other input is accepted.
    input,
    /// Input that acts on its `body`, so the check includes that the body exists.
    push,
    /// May fail, but only before it has changed anything.
    atomic,
    /// May fail halfway, so the world is saved first.
    compound,
};

/// An operation that creates anything also has `Additions additions() const`, to say how much.
enum class Creates : std::uint8_t {
    nothing,
    /// On a body that exists.
    shapes,
    /// One body, joint, part or link. Its `id` is given, or else the creator's next.
    entity,
    /// Any number of those, each with the creator's next id.
    entities,
};

struct OperationTraits {
    /// There are no defaults, so each new operation has to decide both.
    constexpr OperationTraits(OperationKind itsKind, Creates whatItCreates)
        : kind(itsKind), creates(whatItCreates) {}

    OperationKind kind;
    Creates creates;
};

/// The most that an operation adds to a world.
struct Additions {
    std::size_t bodies = 0;
    std::size_t joints = 0;
    std::size_t parts = 0;
    std::size_t links = 0;
    /// A chain counts once for each vertex.
    std::size_t shapes = 0;

    /// Each of these takes an id.
    [[nodiscard]] std::size_t entities() const { return bodies + joints + parts + links; }
};

}  // namespace pawl
