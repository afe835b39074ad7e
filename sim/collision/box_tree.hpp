// An R-tree of boxes, eight to a node and tested at once. All leaves lie at one depth, so no order
// of insertion can make it tall. Edits are quick and leave it loose; a rebuild tightens it.
#pragma once

#include "collision/geometry.hpp"
#include "collision/quad.hpp"
#include "containers/paged.hpp"

namespace pawl {

class BoxTree {
public:
    void insert(std::uint32_t item, const Bounds& bounds);
    void remove(std::uint32_t item);
    /// For a box near the item's last one.
    void shift(std::uint32_t item, const Bounds& bounds);
    /// Rebuilds once there have been edits enough to pay for it. `boxes` is indexed by item.
    void tidy(const Paged<Bounds>& boxes) {
        if (head_.wear > wearPerItem * (head_.items + width)) rebuild(boxes);
    }
    /// The tree must not be empty.
    void rebuild(const Paged<Bounds>& boxes);
    [[nodiscard]] bool empty() const { return head_.items == 0; }
    [[nodiscard]] std::uint32_t height() const { return head_.height; }

    /// Visits each item that overlaps `bounds`, and any that rounding cannot tell from those.
    template <class Visit>
    void query(const Bounds& bounds, Visit visit) const {
        walk(bounds, [](const Node&, unsigned) { return true; }, visit);
    }

    /// The same, passing over each node and item for whose box `wanted` is false.
    template <class Wanted, class Visit>
    void queryWhere(const Bounds& bounds, Wanted wanted, Visit visit) const {
        const auto enter = [&](const Node& node, unsigned lane) {
            return wanted(enclosing(node.box(lane)));
        };
        walk(bounds, enter, visit);
    }

    /// The same as `query`, for as long as `going` is true.
    template <class Visit>
    void queryWhile(const Bounds& bounds, const bool& going, Visit visit) const {
        walk(bounds, [&](const Node&, unsigned) { return going; }, visit);
    }

    struct Hit {
        /// An index into the probes.
        std::uint32_t probe = 0;
        std::uint32_t item = 0;
    };
    /// `query` for the boxes of a few dozen probes. The result stands until the next call.
    std::span<const Hit> queryEach(std::span<const std::uint32_t> probes,
                                   const Paged<Bounds>& boxes);

    static auto members(auto& self) { return std::tie(self.head_, self.nodes_, self.places_); }

private:
    static constexpr std::uint32_t width = 8;
    static constexpr std::uint32_t none = 0xFFFFFFFF;
    /// Each level takes four times the insertions of the one below, so 2^64 would not reach this.
    static constexpr std::uint32_t maxHeight = 40;
    static constexpr std::uint64_t wearPerItem = 4;

    /// Lower x and y, then upper x and y negated, so that a union is one minimum. They are floats
    /// relative to the tree's origin; rounding keeps their order, so it never hides an overlap.
    using Box = Quad;

    struct Node {
        /// The four parts of each lane's box; infinite where the lane is unused.
        alignas(Quad) std::array<std::array<float, width>, 4> sides{};
        /// Items in a leaf, otherwise nodes.
        std::array<std::uint32_t, width> children{};
        /// Its parent times `width`, plus its lane there. For a free node, the next free one.
        std::uint32_t place = none;
        std::uint32_t count = 0;
        /// 0 for a leaf.
        std::uint32_t level = 0;

        [[nodiscard]] Box box(unsigned lane) const {
            return Box{sides[0][lane], sides[1][lane], sides[2][lane], sides[3][lane]};
        }
        void setBox(unsigned lane, Box value) {
            for (unsigned side = 0; side < 4; ++side) sides[side][lane] = value[side];
        }
        /// A bit for each lane that overlaps the box whose `reach` this is.
        [[nodiscard]] PAWL_INLINE unsigned overlapping(const std::array<Quad, 4>& reach) const {
            const auto half = [&](unsigned first) {
                return bitsOf((loadQuad(&sides[0][first]) <= reach[0]) &
                              (loadQuad(&sides[1][first]) <= reach[1]) &
                              (loadQuad(&sides[2][first]) <= reach[2]) &
                              (loadQuad(&sides[3][first]) <= reach[3]));
            };
            return half(0) | half(4) << 4;
        }
        [[nodiscard]] Box whole() const;
        [[nodiscard]] unsigned bestLaneFor(Box added) const;
    };

    struct Head {
        Point origin;
        std::uint32_t root = none;
        std::uint32_t height = 0;
        std::uint32_t items = 0;
        std::uint32_t nodes = 0;
        std::uint32_t firstFree = none;
        std::uint64_t wear = 0;
    };

    struct Entry {
        Vec2 center;
        std::uint32_t item = 0;
    };

    [[nodiscard]] Box boxOf(const Bounds& bounds) const {
        const Vec2 lower = convert<float>(bounds.lower - head_.origin);
        const Vec2 upper = convert<float>(bounds.upper - head_.origin);
        return Box{lower.x, lower.y, -upper.x, -upper.y};
    }
    /// What the sides of an overlapping box may not exceed.
    static std::array<Quad, 4> reachOf(Box box) {
        return {quadOf(-box[2]), quadOf(-box[3]), quadOf(-box[0]), quadOf(-box[1])};
    }
    /// Bounds that hold whatever may have been rounded to `box`.
    [[nodiscard]] Bounds enclosing(Box box) const;

    template <class Enter, class Visit>
    void walk(const Bounds& bounds, Enter enter, Visit& visit) const {
        if (head_.root == none) return;
        const std::array<Quad, 4> reach = reachOf(boxOf(bounds));
        std::array<std::uint32_t, std::size_t{maxHeight} * width> stack;
        std::size_t size = 0;
        stack[size++] = head_.root;
        while (size > 0) {
            const Node& node = nodes_[stack[--size]];
            unsigned lanes = node.overlapping(reach);
            if (node.level == 0) {
                for (; lanes != 0; lanes &= lanes - 1) {
                    if (enter(node, lowestBit(lanes))) visit(node.children[lowestBit(lanes)]);
                }
            }
            for (; lanes != 0; lanes &= lanes - 1) {
                if (enter(node, lowestBit(lanes))) stack[size++] = node.children[lowestBit(lanes)];
            }
        }
    }

    std::uint32_t newNode(std::uint32_t level);
    void append(std::uint32_t node, std::uint32_t child, Box box);
    void setChild(std::uint32_t place, std::uint32_t child, Box box);
    std::uint32_t split(std::uint32_t node, std::uint32_t child, Box box);
    void growAncestors(std::uint32_t node, Box box);
    void refitAncestors(std::uint32_t node);
    void buildChildren(std::uint32_t parent, std::span<Entry> entries, std::uint32_t children,
                       const Paged<Bounds>& boxes);
    std::uint32_t buildNode(std::uint32_t level, std::span<Entry> entries,
                            const Paged<Bounds>& boxes);

    Head head_;
    Paged<Node> nodes_;
    /// For each item, its leaf times `width`, plus its lane.
    Paged<std::uint32_t> places_;
    // Scratch.
    std::vector<Entry> entries_;
    std::vector<std::array<Quad, 4>> reaches_;
    std::vector<Hit> hits_;
    std::vector<Hit> nextHits_;
};

}  // namespace pawl
