#include "solver/direct/elimination.hpp"

#include <algorithm>

namespace pawl {
namespace {

/// The degree of a node that has been eliminated.
constexpr std::uint32_t eliminated = 0xFFFFFFFF;
/// Nodes with more neighbours than this share the last queue.
constexpr std::uint32_t highestDegree = 512;
/// In a smaller clique it is quicker to search for each pair.
constexpr std::size_t smallestMarkedClique = 5;

}  // namespace

std::uint32_t Elimination::entryBetween(std::uint32_t a, std::uint32_t b) const {
    const auto [column, row] = std::minmax(a, b);
    if (row >= size() || row == column) return spareEntry();
    std::uint32_t entry = starts_[column];
    while (rows_[entry] != row) ++entry;
    return entry;
}

bool MinimumDegree::isEliminated(std::uint32_t node) const {
    return degrees_[node] == eliminated;
}

void MinimumDegree::connect(std::uint32_t a, std::uint32_t b) {
    if (neighbors_[a].size() > neighbors_[b].size()) std::swap(a, b);
    if (std::find(neighbors_[a].begin(), neighbors_[a].end(), b) != neighbors_[a].end()) return;
    neighbors_[a].push_back(b);
    neighbors_[b].push_back(a);
    ++degrees_[a];
    ++degrees_[b];
}

void MinimumDegree::connectAll(std::span<const std::uint32_t> clique) {
    if (clique.size() < smallestMarkedClique) {
        for (std::size_t i = 0; i < clique.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) connect(clique[i], clique[j]);
        }
        return;
    }
    for (const std::uint32_t node : clique) {
        std::vector<std::uint32_t>& known = neighbors_[node];
        std::erase_if(known, [&](std::uint32_t other) { return isEliminated(other); });
        marks_[node] = ++lastMark_;
        for (const std::uint32_t other : known) marks_[other] = lastMark_;
        for (const std::uint32_t other : clique) {
            if (marks_[other] != lastMark_) known.push_back(other);
        }
        degrees_[node] = static_cast<std::uint32_t>(known.size());
    }
}

void MinimumDegree::enqueue(std::uint32_t node) {
    const std::uint32_t degree = std::min(degrees_[node], highestDegree);
    if (degree >= queues_.size()) queues_.resize(degree + 1);
    queues_[degree].nodes.push_back(node);
    lowestQueue_ = std::min(lowestQueue_, degree);
}

std::uint32_t MinimumDegree::takeLeastConnected() {
    for (;; ++lowestQueue_) {
        for (Queue& queue = queues_[lowestQueue_]; queue.next < queue.nodes.size();) {
            const std::uint32_t node = queue.nodes[queue.next++];
            if (!isEliminated(node) && std::min(degrees_[node], highestDegree) == lowestQueue_)
                return node;
        }
    }
}

bool MinimumDegree::plan(std::uint32_t nodeCount, std::span<const GraphEdge> edges,
                         std::size_t budget, Elimination& order) {
    if (neighbors_.size() < nodeCount) {
        neighbors_.resize(nodeCount);
        marks_.resize(nodeCount);
    }
    for (std::uint32_t node = 0; node < nodeCount; ++node) neighbors_[node].clear();
    for (Queue& queue : queues_) {
        queue.nodes.clear();
        queue.next = 0;
    }
    lowestQueue_ = 0;
    degrees_.assign(nodeCount, 0);
    order.positions_.resize(nodeCount);
    order.starts_.assign(1, 0);
    std::vector<std::uint32_t>& rows = order.rows_;
    rows.clear();
    for (const GraphEdge& edge : edges) {
        if (edge.a != edge.b) connect(edge.a, edge.b);
    }
    for (std::uint32_t node = 0; node < nodeCount; ++node) enqueue(node);

    std::size_t work = 0;
    for (std::uint32_t place = 0; place < nodeCount; ++place) {
        const std::uint32_t node = takeLeastConnected();
        order.positions_[node] = place;
        work += std::size_t{degrees_[node]} * (degrees_[node] + 1) / 2;
        if (work > budget) return false;
        degrees_[node] = eliminated;

        const std::size_t first = rows.size();
        for (const std::uint32_t other : neighbors_[node]) {
            if (isEliminated(other)) continue;
            rows.push_back(other);
            --degrees_[other];
        }
        connectAll(std::span(rows).subspan(first));
        for (std::size_t i = first; i < rows.size(); ++i) enqueue(rows[i]);
        order.starts_.push_back(static_cast<std::uint32_t>(rows.size()));
    }
    numberEntries(order);
    return true;
}

void MinimumDegree::numberEntries(Elimination& order) {
    std::vector<std::uint32_t>& rows = order.rows_;
    const std::vector<std::uint32_t>& starts = order.starts_;
    for (std::uint32_t& row : rows) row = order.positions_[row];
    std::size_t count = 0;
    for (std::uint32_t column = 0; column < order.size(); ++column) {
        const std::size_t entries = starts[column + 1] - starts[column];
        if (entries < 2) continue;
        std::sort(rows.begin() + starts[column], rows.begin() + starts[column + 1]);
        count += entries * (entries - 1) / 2;
    }
    order.updates_.resize(count);
    std::uint32_t* updates = order.updates_.data();
    for (std::uint32_t column = 0; column < order.size(); ++column) {
        const std::uint32_t* own = rows.data() + starts[column];
        const std::size_t entries = starts[column + 1] - starts[column];
        for (std::size_t upper = 0; upper + 1 < entries; ++upper) {
            // The column that it updates has all of the later rows, in the same order.
            std::uint32_t entry = starts[own[upper]];
            for (std::size_t lower = upper + 1; lower < entries; ++lower) {
                while (rows[entry] != own[lower]) ++entry;
                updates[lower * (lower - 1) / 2 + upper] = entry;
            }
        }
        if (entries > 1) updates += entries * (entries - 1) / 2;
    }
}

}  // namespace pawl
