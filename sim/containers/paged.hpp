// Containers that know which of their parts differ from a saved copy, so that saving and restoring
// cost what has changed. A part gets a fresh stamp when it is first saved after an edit, and parts
// with equal stamps are equal.
#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

namespace pawl {

struct Transfer {
    bool saving = false;
    /// The stamps on the two sides come from different worlds, and mean nothing to each other.
    bool unrelated = false;
};

/// Copies between a world's data and a saved copy. A struct takes part by listing its members in
/// `static auto members(auto& self)`; anything else is copied whole.
template <class T>
void transfer(T& to, const T& from, Transfer how) {
    if constexpr (requires { to.transferFrom(from, how); }) {
        to.transferFrom(from, how);
    } else if constexpr (requires { T::members(to); }) {
        const auto targets = T::members(to);
        const auto sources = T::members(from);
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            (transfer(std::get<I>(targets), std::get<I>(sources), how), ...);
        }(std::make_index_sequence<std::tuple_size_v<decltype(targets)>>{});
    } else {
        to = from;
    }
}

/// Issues the stamps of one container. It is never rolled back.
class StampClock {
public:
    static constexpr std::uint64_t edited = 0;

    /// Brings the target's stamp up to date, and says whether its data must follow.
    bool mustCopy(std::uint64_t& target, std::uint64_t& source, Transfer how) {
        if (source == edited) source = ++last_;
        const bool differs = how.unrelated || target != source;
        target = how.unrelated && !how.saving ? edited : source;
        return differs;
    }

private:
    std::uint64_t last_ = 0;
};

/// An array that tracks edits by page.
template <class T>
class Paged {
public:
    static constexpr std::size_t pageSize = 64;

    [[nodiscard]] std::size_t size() const { return items_.size(); }
    const T& operator[](std::size_t index) const { return items_[index]; }

    T& edit(std::size_t index) {
        markPage(index / pageSize);
        return items_[index];
    }
    void markPage(std::size_t page) { stamps_[page] = StampClock::edited; }
    /// Marks each page whose word, of one bit for each item, is not zero.
    void markPages(const std::vector<std::uint64_t>& words) {
        for (std::size_t page = 0; page < words.size(); ++page) {
            if (words[page] != 0) markPage(page);
        }
    }
    /// For loops, parallel ones too, that have marked their pages beforehand.
    T& marked(std::size_t index) { return items_[index]; }

    /// Grows, in whole pages, until `index` exists.
    T& reach(std::size_t index) {
        if (index >= items_.size()) {
            stamps_.resize(index / pageSize + 1, StampClock::edited);
            items_.resize(stamps_.size() * pageSize);
        }
        return edit(index);
    }
    void clear() {
        items_.clear();
        stamps_.clear();
    }

    void transferFrom(const Paged& from, Transfer how) {
        items_.resize(from.items_.size());
        stamps_.resize(from.stamps_.size(), StampClock::edited);
        // Neighbouring pages go in one copy.
        std::size_t runStart = 0;
        for (std::size_t page = 0; page <= stamps_.size(); ++page) {
            const bool inside = page < stamps_.size();
            if (inside && from.clock_.mustCopy(stamps_[page], from.stamps_[page], how)) continue;
            std::copy_n(from.items_.data() + runStart * pageSize, (page - runStart) * pageSize,
                        items_.data() + runStart * pageSize);
            runStart = std::min(page + 1, stamps_.size());
        }
    }

private:
    std::vector<T> items_;
    mutable std::vector<std::uint64_t> stamps_;
    mutable StampClock clock_;
};

/// A value that is copied whole, but only if it was edited.
template <class T>
class Tracked {
public:
    const T& operator*() const { return value_; }
    const T* operator->() const { return &value_; }
    T& edit() {
        stamp_ = StampClock::edited;
        return value_;
    }

    void transferFrom(const Tracked& from, Transfer how) {
        if (from.clock_.mustCopy(stamp_, from.stamp_, how)) value_ = from.value_;
    }

private:
    T value_{};
    mutable std::uint64_t stamp_ = StampClock::edited;
    mutable StampClock clock_;
};

}  // namespace pawl
