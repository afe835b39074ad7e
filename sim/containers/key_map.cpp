#include "containers/key_map.hpp"

namespace pawl {

std::size_t KeyMap::home(std::uint64_t key) const {
    constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15;
    return static_cast<std::size_t>((key * goldenRatio) >> (64 - __builtin_ctzll(entries_.size())));
}

std::size_t KeyMap::probe(std::uint64_t key) const {
    std::size_t index = home(key);
    while (entries_[index].slot != noSlot && entries_[index].key != key) {
        index = (index + 1) & (entries_.size() - 1);
    }
    return index;
}

void KeyMap::grow() {
    std::vector<Entry> kept;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        if (entries_[i].slot != noSlot) kept.push_back(entries_[i]);
    }
    const std::size_t size = std::max(entries_.size() * 2, Paged<Entry>::pageSize);
    entries_.clear();
    entries_.reach(size - 1);
    for (const Entry& entry : kept) entries_.edit(probe(entry.key)) = entry;
}

void KeyMap::insert(std::uint64_t key, Slot slot) {
    if (4 * (count_ + 1) > 3 * entries_.size()) grow();
    entries_.edit(probe(key)) = {key, slot};
    ++count_;
}

void KeyMap::erase(std::uint64_t key) {
    const std::size_t mask = entries_.size() - 1;
    std::size_t gap = probe(key);
    // Entries that probed past the gap move back into it, so that no tombstones are needed.
    for (std::size_t i = (gap + 1) & mask; entries_[i].slot != noSlot; i = (i + 1) & mask) {
        if (((i - home(entries_[i].key)) & mask) < ((i - gap) & mask)) continue;
        entries_.edit(gap) = entries_[i];
        gap = i;
    }
    entries_.edit(gap) = {};
    --count_;
}

}  // namespace pawl
