// An assembly is a body with all the moving bodies that joints and links tie to it. It stops at
// static bodies, so two machines on one floor are two assemblies, and at attachments, so a car and
// its driver are too.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Each list is by id.
struct Assembly {
    std::vector<Id> bodies;
    /// Those with at least one end on it, but for attachments.
    std::vector<Id> joints;
    std::vector<Id> parts;
    /// Those whose first part is on it.
    std::vector<Id> links;
    /// Those with at least one end on it. They are not part of it.
    std::vector<Id> attachments;
};

/// Throws Error if there is no such body.
Assembly assemblyAround(const Simulation& sim, const Ref& body);

/// What changes hands with it: all its parts, and each attachment whose owner it leaves with
/// neither end.
std::vector<Id> handedOverWith(const Simulation& sim, const Assembly& assembly);

}  // namespace pawl
