// Shapes under build rules.
#pragma once

#include "game/building/inspector.hpp"

namespace pawl {

/// As much of a piece as the rules for its body need.
struct WeighedPiece {
    Piece piece;
    float density = 0;
    bool solid = false;
};

/// These append the pieces. They throw Error.
void vetShape(const Inspector& inspector, const ShapeDef& shape, std::vector<WeighedPiece>& into);
void vetShapes(const Inspector& inspector, std::span<const ShapeDef> shapes,
               std::vector<WeighedPiece>& into);

}  // namespace pawl
