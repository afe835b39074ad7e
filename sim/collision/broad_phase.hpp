// Finds what may be near what. Each proxy has a fat box, with room to move, in the tree of its
// layer. All of it is cache: box sizes and the order of pairs and visits must not affect a result.
#pragma once

#include "collision/box_tree.hpp"

namespace pawl {

/// A proxy that is `absent` is in no tree, so nothing finds it.
enum class Layer : std::uint8_t { fixed, asleep, awake, absent };

struct ProxyPair {
    std::uint32_t a = 0;
    std::uint32_t b = 0;
};

/// A proxy is a small number of the caller's choice. Bounds must be finite.
class BroadPhase {
public:
    /// Does not touch it, so a sleeping heap costs no search when it is loaded.
    void add(std::uint32_t proxy, const Bounds& bounds, Layer layer);
    void remove(std::uint32_t proxy) { setLayer(proxy, Layer::absent); }
    /// Touches it only if it becomes absent, so that the pairs kept for it can be told to be stale.
    void setLayer(std::uint32_t proxy, Layer layer);
    /// Has `findPairs` report its pairs again.
    void touch(std::uint32_t proxy) {
        if (status_[proxy].touched) return;
        status_.edit(proxy).touched = true;
        touched_.push_back(proxy);
    }

    /// Touches the proxy if it needs a new fat box. `displacement` is over the last step.
    PAWL_INLINE void move(std::uint32_t proxy, const Bounds& tight, Vec2 displacement) {
        if (!fits(proxy, tight, displacement)) refatten(proxy, tight, displacement);
    }
    /// Whether `move` would do nothing. Several threads may ask at once.
    [[nodiscard]] PAWL_INLINE bool fits(std::uint32_t proxy, const Bounds& tight,
                                        Vec2 displacement) const {
        const Point below = tight.lower - fat_[proxy].lower;
        const Point above = fat_[proxy].upper - tight.upper;
        const double least = minOf(minOf(below.x, below.y), minOf(above.x, above.y));
        // A box that was stretched for speed is given up once the body has slowed.
        const float travel = magnitude(displacement.x) + magnitude(displacement.y);
        const double spare = (below.x + below.y) + (above.x + above.y);
        return minOf(least, 8 * margin + 1.5 * mostStepsAhead * travel - spare) >= 0;
    }

    [[nodiscard]] bool isTouched(std::uint32_t proxy) const { return status_[proxy].touched; }
    [[nodiscard]] bool anyTouched() const { return !touched_.empty(); }
    [[nodiscard]] const Bounds& fatBounds(std::uint32_t proxy) const { return fat_[proxy]; }

    /// Appends, once each, the pairs of overlapping fat boxes of which one or both are touched and
    /// not both fixed. Clears the touches, unless it gives up for meeting more than `most` boxes.
    bool findPairs(std::vector<ProxyPair>& out, std::uint64_t most = UINT64_MAX);
    /// No fewer than the overlapping pairs that have a proxy which has searched since it was added.
    [[nodiscard]] std::uint64_t mostPairs() const { return neighborSum_; }
    /// Clears the touches and what has been counted. The caller must touch all that it cares for.
    void forgetSearches();
    /// Takes away all room to move, which in a crowd makes far more pairs than really overlap.
    void tighten(const Paged<Bounds>& tight);

    /// Calls `visit(proxy)` for each fat box that overlaps. Several threads may query at once.
    template <class Visit>
    void query(const Bounds& bounds, bool fixedOnly, Visit visit) const {
        for (std::size_t layer = 0; layer < (fixedOnly ? 1 : trees_.size()); ++layer) {
            trees_[layer].query(bounds, [&](std::uint32_t proxy) {
                if (overlaps(bounds, fat_[proxy])) visit(proxy);
            });
        }
    }

    /// The same for the layers from `first` to `last`, until `visit` returns false.
    template <class Visit>
    void queryWhile(const Bounds& bounds, Layer first, Layer last, Visit visit) const {
        bool going = true;
        for (auto layer = static_cast<std::size_t>(first);
             going && layer <= static_cast<std::size_t>(last); ++layer) {
            trees_[layer].queryWhile(bounds, going, [&](std::uint32_t proxy) {
                if (overlaps(bounds, fat_[proxy])) going = visit(proxy);
            });
        }
    }

    /// Calls `visit(proxy)` for each fat box that `start` meets on its way, or all but meets.
    template <class Visit>
    void cast(const Bounds& start, Vec2 translation, Visit visit) const {
        const Point travel = convert<double>(translation);
        const auto onPath = [&](const Bounds& box) { return straddles(start, travel, box); };
        for (const BoxTree& tree : trees_) tree.queryWhere(stretched(start, travel), onPath, visit);
    }

    /// Whether `start` meets `box` on its way.
    static bool meets(const Bounds& start, Point travel, const Bounds& box) {
        return overlaps(stretched(start, travel), box) && straddles(start, travel, box);
    }

    static auto members(auto& self) {
        return std::tie(self.fat_, self.status_, self.touched_, self.trees_[0], self.trees_[1],
                        self.trees_[2], self.neighborSum_);
    }

private:
    /// The room on each side of a moving proxy.
    static constexpr double margin = 0.02;
    /// Room ahead saves searches but adds pairs, so the more neighbours a proxy has, the fewer
    /// steps of travel it is allowed: this many divided among them, within these bounds.
    static constexpr unsigned stepsForAllNeighbors = 56;
    static constexpr unsigned fewestStepsAhead = 2;
    static constexpr unsigned mostStepsAhead = 14;

    struct Status {
        /// As last found, itself included.
        std::uint32_t neighbors = 0;
        Layer layer = Layer::absent;
        bool touched = false;
    };

    static Bounds stretched(const Bounds& bounds, Point travel) {
        return {bounds.lower + Point{minOf(travel.x, 0.0), minOf(travel.y, 0.0)},
                bounds.upper + Point{maxOf(travel.x, 0.0), maxOf(travel.y, 0.0)}};
    }
    /// Whether `box` meets the endless band that `start` sweeps along `travel`.
    static bool straddles(const Bounds& start, Point travel, const Bounds& box);

    BoxTree& treeOf(Layer layer) { return trees_[static_cast<std::size_t>(layer)]; }
    void refatten(std::uint32_t proxy, const Bounds& tight, Vec2 displacement);
    void setNeighbors(std::uint32_t proxy, std::uint32_t neighbors);
    /// Returns how many boxes they met.
    std::uint64_t findPairsOf(std::span<const std::uint32_t> proxies, std::vector<ProxyPair>& out);
    void appendPairs(std::span<const std::uint32_t> proxies, Layer layer,
                     std::span<unsigned> neighbors, std::vector<ProxyPair>& out);

    Paged<Bounds> fat_;
    Paged<Status> status_;
    std::vector<std::uint32_t> touched_;
    std::array<BoxTree, 3> trees_;
    std::uint64_t neighborSum_ = 0;
};

}  // namespace pawl
