#pragma once

#include "solver/zones.hpp"

namespace pawl {

/// Fills a zone's contact buckets. The solve calls it so that a zone's contacts are still in the
/// processor's cache when they are solved.
using UpdateContacts = void (*)(const ZoneRun&);

/// Brings the awake contacts up to date and runs the substeps. It leaves impulses in the state, and
/// velocities and moves in the scratch.
void solve(Simulation& sim, UpdateContacts updateContacts);
/// The same for some whole islands, whose records have been marked as edited. See ZoneRun.
void solveAgain(Simulation& sim, UpdateContacts updateContacts, const Zone& zone,
                std::span<const ContactPlace> ahead);

}  // namespace pawl
