// A world that the library steps itself, with no client: the caller's own, or a replay's.
#pragma once

#include "handles.hpp"

namespace pawl::c {

class HeldWorld {
public:
    HeldWorld() { handle.held = this; }
    HeldWorld(const HeldWorld&) = delete;
    HeldWorld(HeldWorld&&) = delete;
    HeldWorld& operator=(const HeldWorld&) = delete;
    HeldWorld& operator=(HeldWorld&&) = delete;
    virtual ~HeldWorld() = default;

    [[nodiscard]] virtual const World& world() const = 0;
    /// Of the last step.
    [[nodiscard]] virtual std::vector<client::Notice> notices() const = 0;

    pawl_world handle{};
};

/// Adds the last step's changes, messages and events, as a replica tells of them.
void addStepNotices(const World& world, std::vector<client::Notice>& notices);

}  // namespace pawl::c
