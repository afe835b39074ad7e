// Rules that are a script's Callables, as callbacks for the C API.
#pragma once

#include <mutex>

#include "api.hpp"

namespace pawl::godot {

/// Calls `callable` with a world that works until it returns, and gives its result.
Variant lend(Variant& callable, pawl_world* world, pawl_game* game, const Variant& argument);

/// A server's rooms call these from their own threads, which Godot allows of a script that keeps
/// off the scene tree. They take turns, so that no script runs on two threads at once.
class ScriptRules {
public:
    /// From the options `before_step` and `veto`, each a Callable or nil.
    explicit ScriptRules(const Variant& options)
        : beforeStep_(options["before_step"]), veto_(options["veto"]) {}

    /// Each is null if there is no Callable for it. Their context is this object.
    [[nodiscard]] pawl_rules_callback beforeStepCallback() const;
    [[nodiscard]] pawl_veto_callback vetoCallback() const;

private:
    std::mutex turn_;
    Variant beforeStep_, veto_;
};

}  // namespace pawl::godot
