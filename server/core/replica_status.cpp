#include "core/replica_status.hpp"

namespace pawl::server {

void noteHashReport(wire::ReplicaStatus& status, Tick tick, bool right) {
    status.state = right ? wire::ReplicaState::verified : wire::ReplicaState::desynced;
    (right ? status.verifiedTick : status.desyncTick) = tick;
    status.desyncs += right ? 0 : 1;
}

Frame listReplicas(wire::Status status, const ClientTable& clients) {
    for (const auto& [connection, client] : clients) {
        if (client.feed != wire::Feed::replica || client.dismissal) continue;
        wire::ReplicaStatus& replica = status.replicas.emplace_back(client.replica.status);
        replica.connection = connection;
        replica.name = client.identity.player;
        replica.role = client.identity.role;
    }
    return makeFrame(std::move(status));
}

}  // namespace pawl::server
