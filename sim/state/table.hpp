#pragma once

#include "containers/paged.hpp"
#include "containers/slot_set.hpp"
#include "state/stored.hpp"

namespace pawl {

/// Records by slot. A new one takes the lowest free slot, so there is no free list to save. The
/// table's hash is a sum over its records, so only those near an edit are hashed again.
template <class T>
class Table {
    static_assert(std::is_trivially_copyable_v<T>);
    static_assert(listedSize<T>() == sizeof(T), "the record has padding or an unlisted field");
    static_assert(Paged<T>::pageSize == SlotSet::wordBits);

public:
    using Record = T;

    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] const SlotSet& slots() const { return live_; }
    [[nodiscard]] bool contains(Slot slot) const { return live_.contains(slot); }
    const T& operator[](Slot slot) const { return records_[slot]; }

    T& edit(Slot slot) {
        stale_.insert(slot);
        return records_.edit(slot);
    }
    /// Lets a loop, parallel or not, write these records through `marked`.
    void markEdited(const SlotSet& slots) {
        stale_.insert(slots);
        records_.markPages(slots.words());
    }
    /// Or it may `edit` each afterwards.
    T& marked(Slot slot) { return records_.marked(slot); }

    Slot add(const T& record) {
        lowestFree_ = live_.firstAbsent(lowestFree_);
        put(lowestFree_, record);
        return lowestFree_;
    }
    /// Fills a free slot, for tables that run beside another.
    void put(Slot slot, const T& record) {
        live_.insert(slot);
        stale_.insert(slot);
        records_.reach(slot) = record;
        ++size_;
    }
    void remove(Slot slot) {
        live_.erase(slot);
        stale_.insert(slot);
        lowestFree_ = std::min(lowestFree_, slot);
        --size_;
    }

    /// `hashBytes(records, size, first slot)` gives each term of the sum.
    template <class HashBytes>
    std::uint64_t hash(HashBytes hashBytes) const {
        if (records_.size() > hashes_.size() * runSize)
            hashes_.reach(records_.size() / runSize - 1);
        std::uint64_t sum = sum_;
        forEachRun(stale_, [&](Slot first) {
            const std::uint64_t now = hashOfRun(first, hashBytes);
            sum += now - std::exchange(hashes_.edit(first / runSize), now);
        });
        stale_.clear();
        return sum_ = sum;
    }
    /// The same, with nothing taken on trust.
    template <class HashBytes>
    [[nodiscard]] std::uint64_t freshHash(HashBytes hashBytes) const {
        std::uint64_t sum = 0;
        forEachRun(live_, [&](Slot first) { sum += hashOfRun(first, hashBytes); });
        return sum;
    }

    static auto members(auto& self) {
        return std::tie(self.records_, self.live_, self.size_, self.lowestFree_, self.stale_,
                        self.hashes_, self.sum_);
    }

private:
    /// Small records are hashed in runs of neighbours, which takes a fraction of the time. A run
    /// stays within the 240 bytes for which XXH3 has its short path.
    static constexpr Slot runSize = sizeof(T) <= 30 ? 8 : sizeof(T) <= 60 ? 4 : 1;
    static constexpr std::uint64_t wholeRun = (1U << runSize) - 1;

    /// Visits the first slot of each run that has any of these.
    template <class Visit>
    static void forEachRun(const SlotSet& slots, Visit visit) {
        Slot base = 0;
        for (std::uint64_t word : slots.words()) {
            while (word != 0) {
                const Slot offset = static_cast<Slot>(__builtin_ctzll(word)) / runSize * runSize;
                word &= ~(wholeRun << offset);
                visit(base + offset);
            }
            base += SlotSet::wordBits;
        }
    }
    /// A free slot holds stale bytes, so a run with a gap goes record by record.
    template <class HashBytes>
    [[nodiscard]] std::uint64_t hashOfRun(Slot first, HashBytes hashBytes) const {
        const std::uint64_t word = live_.words()[first / SlotSet::wordBits];
        std::uint64_t present = (word >> first % SlotSet::wordBits) & wholeRun;
        if (present == wholeRun) return hashBytes(&records_[first], runSize * sizeof(T), first);
        std::uint64_t sum = 0;
        for (; present != 0; present &= present - 1) {
            const Slot slot = first + __builtin_ctzll(present);
            sum += hashBytes(&records_[slot], sizeof(T), slot);
        }
        return sum;
    }

    Paged<T> records_;
    SlotSet live_;
    std::uint32_t size_ = 0;
    Slot lowestFree_ = 0;
    mutable SlotSet stale_;
    mutable Paged<std::uint64_t> hashes_;
    mutable std::uint64_t sum_ = 0;
};

}  // namespace pawl
