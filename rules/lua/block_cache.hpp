// Rules make and drop hundreds of small tables in a tick, and the collector frees them in bursts
// that overflow malloc's own cache.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace pawl::rules::lua {

// NOLINTBEGIN(*-no-malloc, *-owning-memory): Lua needs realloc.
class BlockCache {
public:
    BlockCache() = default;
    BlockCache(const BlockCache&) = delete;
    BlockCache(BlockCache&&) = delete;
    BlockCache& operator=(const BlockCache&) = delete;
    BlockCache& operator=(BlockCache&&) = delete;
    ~BlockCache() {
        for (Spare* spare : spares_) {
            while (spare != nullptr) std::free(std::exchange(spare, spare->next));
        }
    }

    /// Null if there is no memory.
    void* take(std::size_t bytes) {
        if (bytes > maxBlockBytes) return std::malloc(bytes);
        Spare*& first = spares_[granulesOf(bytes)];
        if (first == nullptr) return std::malloc(granulesOf(bytes) * granuleBytes);
        spareGranules_ -= granulesOf(bytes);
        return std::exchange(first, first->next);
    }

    /// `bytes` is what it was taken for.
    void give(void* block, std::size_t bytes) {
        if (bytes > maxBlockBytes || spareGranules_ * granuleBytes >= maxSpareBytes) {
            std::free(block);
            return;
        }
        spareGranules_ += granulesOf(bytes);
        Spare*& first = spares_[granulesOf(bytes)];
        first = new (block) Spare{first};
    }

    /// As realloc.
    void* resize(void* block, std::size_t before, std::size_t after) {
        if (before > maxBlockBytes && after > maxBlockBytes) return std::realloc(block, after);
        void* moved = take(after);
        if (moved == nullptr) return nullptr;
        std::memcpy(moved, block, std::min(before, after));
        give(block, before);
        return moved;
    }

private:
    struct Spare {
        Spare* next;
    };

    static constexpr std::size_t granuleBytes = 8;
    static constexpr std::size_t maxBlockBytes = 512;
    static constexpr std::size_t maxSpareBytes = std::size_t{128} << 10U;

    static std::size_t granulesOf(std::size_t bytes) {
        return (bytes + granuleBytes - 1) / granuleBytes;
    }

    std::array<Spare*, maxBlockBytes / granuleBytes + 1> spares_{};
    std::size_t spareGranules_ = 0;
};
// NOLINTEND(*-no-malloc, *-owning-memory)

}  // namespace pawl::rules::lua
