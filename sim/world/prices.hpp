// What each kind of work is charged, in about a nanosecond of one core. `rough_bench` compares them
// with the time taken. Each affects results, so changing one takes a new simulation revision.
#pragma once

#include "state/work_meter.hpp"

namespace pawl::price {

// Commands.

/// Checking a command and refusing it.
inline constexpr Work command = 3000;
inline constexpr Work operation = 500;
/// A savepoint looks at one page for so many bodies, shapes and contacts.
inline constexpr Work itemsPerSavepointWork = 8;
/// Making, removing or redefining a body, joint, part or link.
inline constexpr Work change = 400;
/// Making or removing one.
inline constexpr Work shape = 400;
inline constexpr Work movedShape = 200;
inline constexpr Work weighedShape = 150;
/// Writing or erasing a tag or a named value.
inline constexpr Work datum = 300;
/// Holding an operation to the build rules, and each shape in it.
inline constexpr Work vetting = 300;
inline constexpr Work vettedShape = 300;
/// Any item of a list that an edit goes through.
inline constexpr Work visit = 15;
/// Storing or comparing one tile of a map.
inline constexpr Work tile = 3;
/// Going through a chunk's tiles for its pieces; and making one of those, and removing it later.
inline constexpr Work chunk = 3000;
inline constexpr Work tilePiece = 1500;

// Collision.

/// Meeting a shape in the broad phase.
inline constexpr Work overlap = 20;
/// The narrow phase, and more for each vertex of the two pieces.
inline constexpr Work manifold = 80;
inline constexpr Work manifoldVertex = 15;
/// Searching for a piece's neighbours at a seam, and looking at one.
inline constexpr Work seamSearch = 200;
inline constexpr Work neighbor = 40;
/// Making a contact and removing it later, with both events.
inline constexpr Work newContact = 500;
inline constexpr Work sweptShape = 150;
/// Passing one in the list of fast shapes.
inline constexpr Work listedShape = 3;
/// One step of a search for the time of an impact, for each vertex of the two pieces.
inline constexpr Work advanceVertex = 20;

// Characters.

/// Steering one and finding its ground, and more for each of its contacts.
inline constexpr Work character = 200;
inline constexpr Work characterContact = 150;
/// Casting one of its pieces, or a ray, at one piece.
inline constexpr Work probe = 200;

// Fluids and force areas.

/// A shape that is in one.
inline constexpr Work dip = 300;
/// Testing an edge against a half plane.
inline constexpr Work halfPlaneEdge = 8;
/// Finding the tangents of a round corner.
inline constexpr Work roundCorner = 400;
/// The drag on a straight edge, and on a quarter of a circle.
inline constexpr Work wetEdge = 80;
inline constexpr Work wetArc = 400;

// The solver. Each has a price for the step, and one for each substep.

struct Solved {
    Work once, perSubstep;

    [[nodiscard]] constexpr Work of(std::uint32_t substeps) const {
        return once + perSubstep * substeps;
    }
};
inline constexpr Solved body{100, 10};
inline constexpr Solved awakeShape{150, 0};
inline constexpr Solved contact{80, 20};
/// One that is solved alone, because its body has more contacts than there are colours.
inline constexpr Solved overflowContact{100, 80};
inline constexpr Solved joint{150, 60};

/// A row of a direct solve, each time that it is gone through.
inline constexpr Work row = 15;
/// A 3 by 3 block product.
inline constexpr Work block = 12;
/// Planning a rig or a cluster again: for each body and joint, and each block product.
inline constexpr Work plannedItem = 300;
inline constexpr Work plannedBlock = 25;

}  // namespace pawl::price
