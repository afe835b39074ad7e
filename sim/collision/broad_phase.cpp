#include "collision/broad_phase.hpp"

#include <utility>

namespace pawl {

namespace {

/// Proxies that search together; their work stays in the nearest cache.
constexpr std::size_t batchSize = 64;

Bounds grown(const Bounds& bounds, double room) {
    return {bounds.lower - Point{room, room}, bounds.upper + Point{room, room}};
}

}  // namespace

void BroadPhase::add(std::uint32_t proxy, const Bounds& bounds, Layer layer) {
    fat_.reach(proxy) = grown(bounds, layer == Layer::fixed ? 0 : margin);
    status_.reach(proxy).layer = layer;
    if (layer != Layer::absent) treeOf(layer).insert(proxy, fat_[proxy]);
}

void BroadPhase::setLayer(std::uint32_t proxy, Layer layer) {
    const Layer before = status_[proxy].layer;
    if (before == layer) return;
    if (before != Layer::absent) treeOf(before).remove(proxy);
    status_.edit(proxy).layer = layer;
    if (layer == Layer::absent) {
        setNeighbors(proxy, 0);
        touch(proxy);
        return;
    }
    treeOf(layer).insert(proxy, fat_[proxy]);
    treeOf(layer).tidy(fat_);
}

void BroadPhase::setNeighbors(std::uint32_t proxy, std::uint32_t neighbors) {
    neighborSum_ += neighbors;
    neighborSum_ -= std::exchange(status_.edit(proxy).neighbors, neighbors);
}

void BroadPhase::forgetSearches() {
    for (std::uint32_t proxy = 0; proxy < status_.size(); ++proxy)
        status_.edit(proxy) = {.layer = status_[proxy].layer};
    touched_.clear();
    neighborSum_ = 0;
}

void BroadPhase::tighten(const Paged<Bounds>& tight) {
    for (std::uint32_t proxy = 0; proxy < status_.size(); ++proxy) {
        if (status_[proxy].layer != Layer::absent) fat_.edit(proxy) = tight[proxy];
    }
    for (BoxTree& tree : trees_) {
        if (!tree.empty()) tree.rebuild(fat_);
    }
}

void BroadPhase::refatten(std::uint32_t proxy, const Bounds& tight, Vec2 displacement) {
    // The cap keeps a bullet from pairing with all that lies far ahead of it.
    constexpr double farthestAhead = 2;
    const unsigned share = stepsForAllNeighbors / std::max<unsigned>(status_[proxy].neighbors, 1);
    const double stepsAhead = std::clamp(share, fewestStepsAhead, mostStepsAhead);
    const Point ahead = clampEach(stepsAhead * convert<double>(displacement), farthestAhead);
    const Bounds fat = stretched(grown(tight, margin), ahead);
    const bool jumped = !overlaps(grown(fat, farthestAhead), fat_[proxy]);
    fat_.edit(proxy) = fat;
    if (status_[proxy].layer == Layer::absent) return;

    BoxTree& tree = treeOf(status_[proxy].layer);
    if (jumped) {
        tree.remove(proxy);
        tree.insert(proxy, fat);
    } else {
        tree.shift(proxy, fat);
    }
    touch(proxy);
}

bool BroadPhase::findPairs(std::vector<ProxyPair>& out, std::uint64_t most) {
    if (touched_.empty()) return true;
    for (BoxTree& tree : trees_) tree.tidy(fat_);

    std::uint64_t met = 0;
    for (std::size_t first = 0; first < touched_.size(); first += batchSize) {
        met += findPairsOf(
            std::span(touched_).subspan(first, std::min(batchSize, touched_.size() - first)), out);
        if (met > most) return false;
    }
    for (const std::uint32_t proxy : touched_) status_.edit(proxy).touched = false;
    touched_.clear();
    return true;
}

std::uint64_t BroadPhase::findPairsOf(std::span<const std::uint32_t> proxies,
                                      std::vector<ProxyPair>& out) {
    // Those that are not fixed come first, since only they search the fixed tree.
    std::array<std::uint32_t, batchSize> batch{};
    std::size_t count = 0;
    const auto gather = [&](bool fixed) {
        for (const std::uint32_t proxy : proxies) {
            const Layer layer = status_[proxy].layer;
            if (layer != Layer::absent && (layer == Layer::fixed) == fixed) batch[count++] = proxy;
        }
        return std::span(batch.data(), count);
    };
    std::array<unsigned, batchSize> neighbors{};
    appendPairs(gather(false), Layer::fixed, neighbors, out);
    const std::span<const std::uint32_t> all = gather(true);
    appendPairs(all, Layer::asleep, neighbors, out);
    appendPairs(all, Layer::awake, neighbors, out);
    std::uint64_t met = 0;
    for (std::size_t i = 0; i < count; ++i) {
        setNeighbors(batch[i], neighbors[i]);
        met += neighbors[i];
    }
    return met;
}

void BroadPhase::appendPairs(std::span<const std::uint32_t> proxies, Layer layer,
                             std::span<unsigned> neighbors, std::vector<ProxyPair>& out) {
    const auto hits = treeOf(layer).queryEach(proxies, fat_);
    std::size_t count = out.size();
    out.resize(count + hits.size());
    for (const BoxTree::Hit hit : hits) {
        const ProxyPair pair{proxies[hit.probe], hit.item};
        // Of two touched proxies, the lower reports the pair.
        const unsigned reports =
            static_cast<unsigned>(!isTouched(pair.b)) | static_cast<unsigned>(pair.a < pair.b);
        ++neighbors[hit.probe];
        out[count] = pair;
        count += overlaps(fat_[pair.a], fat_[pair.b]) ? reports : 0;
    }
    out.resize(count);
}

bool BroadPhase::straddles(const Bounds& start, Point travel, const Bounds& box) {
    const Point nearest = box.lower - start.upper;
    const Point farthest = box.upper - start.lower;
    const Point across{magnitude(travel.y), magnitude(travel.x)};
    const double offset = magnitude(cross(travel, nearest + farthest));
    const double roundingRoom = 1e-9 * dot(across, {magnitude(nearest.x), magnitude(nearest.y)});
    return offset <= dot(across, farthest - nearest) * (1 + 1e-9) + roundingRoom;
}

}  // namespace pawl
