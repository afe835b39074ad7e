// How each of a room's replicas is doing, for the viewers that ask.
#pragma once

#include "core/client_table.hpp"

namespace pawl::server {

void noteHashReport(wire::ReplicaStatus& status, Tick tick, bool right);
/// `status`, with the room's replicas in it.
Frame listReplicas(wire::Status status, const ClientTable& clients);

}  // namespace pawl::server
