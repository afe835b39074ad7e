#pragma once

#include <algorithm>

#include "containers/paged.hpp"
#include "containers/slot_set.hpp"

namespace pawl {

/// The same whichever comes first.
inline std::uint64_t keyOfPair(Slot a, Slot b) {
    return std::uint64_t{std::max(a, b)} << 32 | std::min(a, b);
}

/// A look-up from 64-bit keys to slots. It is open-addressed in one Paged array, because a map of
/// nodes could not be saved and restored at the cost of what changed.
class KeyMap {
public:
    /// noSlot if absent.
    [[nodiscard]] Slot find(std::uint64_t key) const {
        return count_ == 0 ? noSlot : entries_[probe(key)].slot;
    }
    /// The key must be absent.
    void insert(std::uint64_t key, Slot slot);
    /// The key must be present.
    void erase(std::uint64_t key);

    static auto members(auto& self) { return std::tie(self.entries_, self.count_); }

private:
    struct Entry {
        std::uint64_t key = 0;
        Slot slot = noSlot;
    };

    [[nodiscard]] std::size_t home(std::uint64_t key) const;
    /// Where the key is, or the gap in which it would go.
    [[nodiscard]] std::size_t probe(std::uint64_t key) const;
    void grow();

    Paged<Entry> entries_;
    std::size_t count_ = 0;
};

}  // namespace pawl
