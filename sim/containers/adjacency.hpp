#pragma once

#include "containers/paged.hpp"
#include "containers/slot_set.hpp"

namespace pawl {

/// For each body, a linked list of the items that are attached to it. An item has `Ends` ends, each
/// in the list of one body. The order within a list depends on history, so no result may rest on
/// it.
template <Slot Ends>
class Adjacency {
public:
    void attach(Slot item, Slot end, Slot body) {
        const Slot link = item * Ends + end;
        List& list = lists_.reach(body);
        links_.reach(link) = {list.first, noSlot};
        if (list.first != noSlot) links_.edit(list.first).previous = link;
        list = {link, list.count + 1};
    }
    void detach(Slot item, Slot end, Slot body) {
        const Link link = links_[item * Ends + end];
        List& list = lists_.edit(body);
        (link.previous == noSlot ? list.first : links_.edit(link.previous).next) = link.next;
        if (link.next != noSlot) links_.edit(link.next).previous = link.previous;
        --list.count;
    }

    [[nodiscard]] std::uint32_t count(Slot body) const {
        return body < lists_.size() ? lists_[body].count : 0;
    }
    template <class Predicate>
    bool any(Slot body, Predicate matches) const {
        if (body >= lists_.size()) return false;
        for (Slot link = lists_[body].first; link != noSlot; link = links_[link].next) {
            if (matches(link / Ends)) return true;
        }
        return false;
    }
    /// Looks for an item between two bodies, in the shorter of their lists.
    template <class Predicate>
    bool anyBetween(Slot bodyA, Slot bodyB, Predicate matches) const {
        return any(count(bodyA) <= count(bodyB) ? bodyA : bodyB, matches);
    }
    template <class Visit>
    void forEach(Slot body, Visit visit) const {
        any(body, [&](Slot item) {
            visit(item);
            return false;
        });
    }
    /// In the order that all replicas share. The caller may detach them as it goes.
    [[nodiscard]] std::vector<Slot> sorted(Slot body) const {
        std::vector<Slot> items;
        forEach(body, [&](Slot item) { items.push_back(item); });
        std::sort(items.begin(), items.end());
        return items;
    }

    static auto members(auto& self) { return std::tie(self.lists_, self.links_); }

private:
    struct List {
        Slot first = noSlot;
        std::uint32_t count = 0;
    };
    struct Link {
        Slot next = noSlot;
        Slot previous = noSlot;
    };

    Paged<List> lists_;
    Paged<Link> links_;
};

}  // namespace pawl
