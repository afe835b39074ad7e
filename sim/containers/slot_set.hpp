#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace pawl {

/// A record's place in its table. It is state: replicas agree on it, and it fixes every order.
using Slot = std::uint32_t;
inline constexpr Slot noSlot = 0xFFFFFFFF;

/// A set of slots, visited in ascending order whatever its history.
class SlotSet {
public:
    static constexpr Slot wordBits = 64;

    [[nodiscard]] bool contains(Slot slot) const {
        return slot / wordBits < words_.size() && (words_[slot / wordBits] & bit(slot)) != 0;
    }
    void insert(Slot slot) {
        if (slot / wordBits >= words_.size()) words_.resize(slot / wordBits + 1);
        words_[slot / wordBits] |= bit(slot);
    }
    void insert(const SlotSet& other) {
        words_.resize(std::max(words_.size(), other.words_.size()));
        for (std::size_t i = 0; i < other.words_.size(); ++i) words_[i] |= other.words_[i];
    }
    void erase(Slot slot) {
        if (slot / wordBits < words_.size()) words_[slot / wordBits] &= ~bit(slot);
    }
    void clear() { words_.clear(); }

    [[nodiscard]] std::uint32_t count() const {
        int total = 0;
        for (const std::uint64_t word : words_) {
            // A real branch: without one, a baseline build calls a library function for each word.
            if (word != 0) [[unlikely]]
                total += __builtin_popcountll(word);
        }
        return total;
    }
    /// The lowest slot that is missing, given that all below `from` are present.
    [[nodiscard]] Slot firstAbsent(Slot from) const {
        std::size_t index = from / wordBits;
        while (index < words_.size() && ~words_[index] == 0) ++index;
        const Slot base = static_cast<Slot>(index) * wordBits;
        return index < words_.size() ? base + __builtin_ctzll(~words_[index]) : base;
    }
    [[nodiscard]] const std::vector<std::uint64_t>& words() const { return words_; }

    /// `visit` may erase the slot that it is given.
    template <class Visit>
    void forEach(Visit visit) const {
        forEachInWords(0, words_.size(), visit);
    }
    template <class Visit>
    void forEachInWords(std::size_t first, std::size_t end, Visit visit) const {
        for (std::size_t index = first; index < end; ++index)
            visitBits(index, words_[index], visit);
    }
    template <class Visit>
    void forEachAlsoIn(const SlotSet& other, Visit visit) const {
        for (std::size_t index = 0; index < std::min(words_.size(), other.words_.size()); ++index) {
            visitBits(index, words_[index] & other.words_[index], visit);
        }
    }

private:
    template <class Visit>
    static void visitBits(std::size_t index, std::uint64_t word, Visit& visit) {
        for (; word != 0; word &= word - 1) {
            visit(static_cast<Slot>(index * wordBits + __builtin_ctzll(word)));
        }
    }
    static std::uint64_t bit(Slot slot) { return std::uint64_t{1} << (slot % wordBits); }

    std::vector<std::uint64_t> words_;
};

}  // namespace pawl
