// The order in which a rig's bodies are eliminated, and the sparsity of the factor that results.
// Taking the body with the fewest neighbours first makes no fill at all in a chain or a tree.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace pawl {

struct GraphEdge {
    std::uint32_t a = 0;
    std::uint32_t b = 0;

    bool operator==(const GraphEdge&) const = default;
};

class Elimination {
public:
    [[nodiscard]] std::uint32_t size() const {
        return static_cast<std::uint32_t>(positions_.size());
    }
    /// A node's place in the order. All that follows goes by place.
    [[nodiscard]] std::uint32_t position(std::uint32_t node) const { return positions_[node]; }
    /// The 3 by 3 block products that one factoring takes. A chain takes one for each body.
    [[nodiscard]] std::size_t work() const { return rows_.size() + updates_.size(); }

    /// The blocks under the diagonal are numbered column by column, each from the top.
    [[nodiscard]] std::uint32_t firstEntry(std::uint32_t column) const { return starts_[column]; }
    [[nodiscard]] std::uint32_t rowOf(std::uint32_t entry) const { return rows_[entry]; }
    /// One past the last block.
    [[nodiscard]] std::uint32_t spareEntry() const { return starts_.back(); }
    /// The spare entry unless the two differ and both are in the order.
    [[nodiscard]] std::uint32_t entryBetween(std::uint32_t a, std::uint32_t b) const;
    /// The entry that each pair of a column's entries updates, in the order of the factoring.
    [[nodiscard]] const std::vector<std::uint32_t>& updates() const { return updates_; }

    /// Frees what only factoring needs, for a factor that is kept.
    void dropUpdates() { updates_ = std::vector<std::uint32_t>(); }

private:
    friend class MinimumDegree;

    std::vector<std::uint32_t> positions_, starts_, rows_, updates_;
};

/// Finds such an order. It is an object only so that its buffers are used again.
class MinimumDegree {
public:
    /// False if factoring would take more than `budget` block products.
    bool plan(std::uint32_t nodeCount, std::span<const GraphEdge> edges, std::size_t budget,
              Elimination& order);

private:
    /// First in, first out: a chain is then taken from both ends in turn, and the processor can
    /// overlap the two.
    struct Queue {
        std::vector<std::uint32_t> nodes;
        std::size_t next = 0;
    };

    [[nodiscard]] bool isEliminated(std::uint32_t node) const;
    void connect(std::uint32_t a, std::uint32_t b);
    void connectAll(std::span<const std::uint32_t> clique);
    void enqueue(std::uint32_t node);
    std::uint32_t takeLeastConnected();
    static void numberEntries(Elimination& order);

    /// Eliminated nodes may stay in these lists, so that a hub's is not searched for each spoke.
    std::vector<std::vector<std::uint32_t>> neighbors_;
    std::vector<std::uint32_t> degrees_;
    /// By node: the last search that found it.
    std::vector<std::uint64_t> marks_;
    std::uint64_t lastMark_ = 0;
    /// Nodes by degree. One whose degree has changed since is skipped.
    std::vector<Queue> queues_;
    std::uint32_t lowestQueue_ = 0;
};

}  // namespace pawl
