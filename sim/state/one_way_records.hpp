// What one-way shapes must remember. A world that has none keeps nothing here.
#pragma once

#include "containers/slot_set.hpp"
#include "state/stored.hpp"

namespace pawl {

/// How a body moved in its last step, which tells from which side it met a one-way piece.
struct LastMove {
    Vec2 translation;
    float turn = 0;

    static constexpr auto fields() {
        constexpr Range step{-1e5, 1e5};
        return fieldList(field(0, "translation", &LastMove::translation, step),
                         field(1, "turn", &LastMove::turn, step));
    }
};

/// A body that a one-way piece lets through as a whole, wherever each of its shapes is.
struct Pass {
    Slot body = noSlot;
    Slot piece = noSlot;
    /// The body was told to drop, and has not had a step in which to start.
    Flag fresh{};

    static constexpr auto fields() {
        return fieldList(field(0, "body", &Pass::body), field(1, "piece", &Pass::piece),
                         field(2, "fresh", &Pass::fresh));
    }
};

}  // namespace pawl
