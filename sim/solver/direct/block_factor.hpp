// A sparse LDL' factoring of M + J'WJ, with a 3 by 3 block for each body and each pair of bodies
// that a row joins. The pattern is the rig's graph, whichever rows happen to be active.
#pragma once

#include <array>
#include <utility>

#include "solver/direct/bounded_rows.hpp"
#include "solver/direct/elimination.hpp"

namespace pawl {

class BlockFactor {
public:
    /// Starts the matrix as M. Nodes past the order's, and the order's spare entry, take additions
    /// and are never read, so that a row on a fixed body needs no special case.
    void reset(const Elimination& order, std::span<const Triple> masses);

    /// Adds a pair of rows that hold two anchors together.
    PAWL_INLINE void addPin(const Coupling& at, double weight, Point leverA, Point leverB) {
        const auto addDiagonal = [&](Symmetric& block, Point lever) {
            block.xx += weight;
            block.yy += weight;
            block.last += weight * Triple{-lever.y, lever.x, dot(lever, lever)};
        };
        addDiagonal(diagonal_[at.nodeA], leverA);
        addDiagonal(diagonal_[at.nodeB], leverB);
        const Point later = at.nodeA > at.nodeB ? leverA : leverB;
        const Point earlier = at.nodeA > at.nodeB ? leverB : leverA;
        Block& block = entries_[at.entry];
        block[0].x -= weight;
        block[0].angular += weight * earlier.y;
        block[1].y -= weight;
        block[1].angular -= weight * earlier.x;
        block[2] -= weight * Triple{-later.y, later.x, dot(later, earlier)};
    }
    /// Adds a row on the two angles.
    PAWL_INLINE void add(const Coupling& at, double weight, double onA, double onB) {
        if (at.nodeA == at.nodeB) onA += std::exchange(onB, 0);
        diagonal_[at.nodeA].last.angular += weight * onA * onA;
        diagonal_[at.nodeB].last.angular += weight * onB * onB;
        entries_[at.entry][2].angular += weight * onA * onB;
    }
    PAWL_INLINE void add(const Coupling& at, double weight, Triple onA, Triple onB) {
        if (at.nodeA == at.nodeB) onA += std::exchange(onB, {});
        const auto addDiagonal = [&](Symmetric& block, const Triple& gradient) {
            const Triple scaled = weight * gradient;
            block.xx += scaled.x * gradient.x;
            block.yx += scaled.y * gradient.x;
            block.yy += scaled.y * gradient.y;
            block.last += scaled.angular * gradient;
        };
        addDiagonal(diagonal_[at.nodeA], onA);
        addDiagonal(diagonal_[at.nodeB], onB);
        const Triple later = weight * (at.nodeA > at.nodeB ? onA : onB);
        const Triple earlier = at.nodeA > at.nodeB ? onB : onA;
        Block& block = entries_[at.entry];
        block[0] += later.x * earlier;
        block[1] += later.y * earlier;
        block[2] += later.angular * earlier;
    }

    /// No pivot is let under its node's mass, which no true pivot is.
    void factor(const Elimination& order, std::span<const Triple> masses);
    /// In place. Nodes past the order's get zero.
    void solve(const Elimination& order, std::span<Triple> vector) const;

private:
    /// By rows.
    using Block = std::array<Triple, 3>;
    /// The lower triangle. Factored, it holds L under the diagonal and 1 / D on it.
    struct Symmetric {
        double xx = 0, yx = 0, yy = 0;
        Triple last;

        void factor(const Triple& leastPivots);
        [[nodiscard]] Triple inversePivots() const { return {xx, yy, last.angular}; }
        [[nodiscard]] Triple forward(Triple v) const;
        [[nodiscard]] Triple backward(Triple v) const;
    };

    std::vector<Symmetric> diagonal_;
    std::vector<Block> entries_;
};

}  // namespace pawl
