#include "solver/direct/block_factor.hpp"

#include <cstring>

namespace pawl {

// Blocks are kept as triangular factors, not inverses. Stiff rows outweigh a body's mass by many
// orders, and an explicit inverse would lose the mass in rounding.
PAWL_INLINE void BlockFactor::Symmetric::factor(const Triple& leastPivots) {
    xx = 1 / maxOf(xx, leastPivots.x);
    const double yOnX = yx * xx;
    const double lastOnX = last.x * xx;
    yy = 1 / maxOf(yy - yOnX * yx, leastPivots.y);
    const double lastY = last.y - lastOnX * yx;
    const double lastOnY = lastY * yy;
    const double pivot = last.angular - lastOnX * last.x - lastOnY * lastY;
    yx = yOnX;
    last = {lastOnX, lastOnY, 1 / maxOf(pivot, leastPivots.angular)};
}

PAWL_INLINE Triple BlockFactor::Symmetric::forward(Triple v) const {
    v.y -= yx * v.x;
    v.angular -= last.x * v.x + last.y * v.y;
    return v;
}

PAWL_INLINE Triple BlockFactor::Symmetric::backward(Triple v) const {
    v.y -= last.y * v.angular;
    v.x -= last.x * v.angular + yx * v.y;
    return v;
}

void BlockFactor::reset(const Elimination& order, std::span<const Triple> masses) {
    diagonal_.resize(masses.size());
    for (std::uint32_t node = 0; node < order.size(); ++node) {
        diagonal_[node] = {masses[node].x, 0, masses[node].y, {0, 0, masses[node].angular}};
    }
    entries_.resize(order.spareEntry() + 1);
    std::memset(static_cast<void*>(entries_.data()), 0, entries_.size() * sizeof(Block));
}

[[gnu::flatten]] void BlockFactor::factor(const Elimination& order,
                                          std::span<const Triple> masses) {
    const std::uint32_t* update = order.updates().data();
    for (std::uint32_t column = 0; column < order.size(); ++column) {
        Symmetric pivot = diagonal_[column];
        pivot.factor(masses[column]);
        diagonal_[column] = pivot;
        const Triple inverse = pivot.inversePivots();
        const std::uint32_t first = order.firstEntry(column);
        for (std::uint32_t lower = first; lower < order.firstEntry(column + 1); ++lower) {
            const Block& raw = entries_[lower];
            const Block block{pivot.forward(raw[0]), pivot.forward(raw[1]), pivot.forward(raw[2])};
            entries_[lower] = block;
            const Block scaled{inverse * block[0], inverse * block[1], inverse * block[2]};
            const auto against = [](const Triple& row, const Block& other) {
                return Triple{dot(row, other[0]), dot(row, other[1]), dot(row, other[2])};
            };
            Symmetric& target = diagonal_[order.rowOf(lower)];
            target.xx -= dot(scaled[0], block[0]);
            target.yx -= dot(scaled[1], block[0]);
            target.yy -= dot(scaled[1], block[1]);
            target.last -= against(scaled[2], block);
            for (std::uint32_t upper = first; upper < lower; ++upper) {
                Block& fill = entries_[*update++];
                const Block other = entries_[upper];
                fill[0] -= against(scaled[0], other);
                fill[1] -= against(scaled[1], other);
                fill[2] -= against(scaled[2], other);
            }
        }
    }
}

void BlockFactor::solve(const Elimination& order, std::span<Triple> vector) const {
    for (std::uint32_t column = 0; column < order.size(); ++column) {
        const Symmetric& pivot = diagonal_[column];
        const Triple part = pivot.inversePivots() * pivot.forward(vector[column]);
        vector[column] = part;
        for (std::uint32_t entry = order.firstEntry(column); entry < order.firstEntry(column + 1);
             ++entry) {
            const Block& block = entries_[entry];
            vector[order.rowOf(entry)] -=
                {dot(block[0], part), dot(block[1], part), dot(block[2], part)};
        }
    }
    for (std::uint32_t column = order.size(); column-- > 0;) {
        Triple later;
        for (std::uint32_t entry = order.firstEntry(column); entry < order.firstEntry(column + 1);
             ++entry) {
            const Block& block = entries_[entry];
            const Triple& known = vector[order.rowOf(entry)];
            later += known.x * block[0] + known.y * block[1] + known.angular * block[2];
        }
        const Symmetric& pivot = diagonal_[column];
        vector[column] = pivot.backward(vector[column] - pivot.inversePivots() * later);
    }
    for (Triple& fixed : vector.subspan(order.size())) fixed = {};
}

}  // namespace pawl
