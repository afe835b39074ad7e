// A zone's contacts, sorted by colour for the iterative solver.
#pragma once

#include "solver/kernels.hpp"
#include "solver/zones.hpp"

namespace pawl {

class ContactBuckets {
public:
    void clear();
    void add(std::uint8_t color, const ContactPlace& place) { byColor_[color].push_back(place); }
    /// Sets aside a contact that may need the direct solver, or another colour.
    void defer(const ContactPlace& place) { deferred_.push_back(place); }
    void append(const ContactBuckets& other);

    /// Those set aside, with their levers now from the centres of clusters. The ones within a
    /// cluster are dropped.
    std::span<ContactPlace> takeDeferred(const ZoneRun& run);
    /// A contact's own colour keeps it apart from the others of its bodies, but not from those of
    /// the rest of a cluster, so it may get another for this step.
    void addDeferred(const Simulation& sim, const ContactPlace& place);

    [[nodiscard]] const std::vector<ContactPlace>& of(std::size_t color) const {
        return byColor_[color];
    }
    /// No contact of the colour before this one is on a cluster.
    [[nodiscard]] std::uint32_t firstOnCluster(std::size_t color) const {
        return std::min(firstOnCluster_[color], static_cast<std::uint32_t>(byColor_[color].size()));
    }

private:
    std::array<std::vector<ContactPlace>, colors::count> byColor_;
    std::array<std::uint32_t, colors::count> firstOnCluster_{};
    std::vector<ContactPlace> deferred_;
    /// By solver index, a bit for each colour that has been handed out in this step.
    std::vector<std::uint32_t> lentColors_;
};

}  // namespace pawl
