// For checking loaded state.
#pragma once

#include "state/state.hpp"

namespace pawl {

inline void require(bool holds, const char* otherwise) {
    if (!holds) throw Error(ErrorCode::corrupt, otherwise);
}

/// Runs `check` on each slot, and says which one a complaint is about.
template <class Record, class Check>
void checkEach(const Table<Record>& table, std::string_view what, Check check) {
    table.slots().forEach([&](Slot slot) {
        try {
            check(slot, table[slot]);
        } catch (const Error& flaw) {
            throw Error(ErrorCode::corrupt, "snapshot: " + std::string(what) + " in slot " +
                                                std::to_string(slot) + ": " + flaw.what());
        }
    });
}

/// Whether a piece may come after this one, if any, in the order of shape and piece numbers.
inline bool followsOn(const Collider* previous, const Collider& piece) {
    if (previous == nullptr || previous->shapeNumber != piece.shapeNumber)
        return piece.pieceNumber == 0;
    return isOfChain(previous->piece.kind) && piece.piece.kind == previous->piece.kind &&
           piece.pieceNumber == previous->pieceNumber + 1;
}

inline void checkAreaOn(const Collider& collider, const Area& area) {
    require(collider.sensor && massOf(collider.piece).area > 0,
            "its shape is solid, or has no inside");
    require(area.hasFluid || area.hasForces, "it has neither fluid nor forces");
}

}  // namespace pawl
