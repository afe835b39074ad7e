// A room's clients, and the way to each one's connection.
#pragma once

#include <map>
#include <utility>

#include "core/client.hpp"
#include "core/host.hpp"

namespace pawl::server {

/// Streams stop feeding a connection that has this much unsent, so replies and heartbeats never
/// wait behind more.
inline constexpr std::size_t sendWindowBytes = 128 << 10;

class ClientTable {
public:
    explicit ClientTable(RoomHost& host) : host_(host) {}

    Client& add(ConnectionId connection);
    /// Null if it has gone.
    Client* find(ConnectionId connection);
    void erase(ConnectionId connection) { clients_.erase(connection); }

    /// These go over pairs of a connection and its client.
    auto begin() { return clients_.begin(); }
    auto end() { return clients_.end(); }
    [[nodiscard]] auto begin() const { return clients_.begin(); }
    [[nodiscard]] auto end() const { return clients_.end(); }
    [[nodiscard]] std::size_t size() const { return clients_.size(); }
    [[nodiscard]] bool empty() const { return clients_.empty(); }

    void send(const Client& client, const wire::ServerMessage& message) const;
    void sendFrame(const Client& client, Frame frame) const;
    [[nodiscard]] std::size_t backlogBytes(const Client& client) const;
    [[nodiscard]] bool hasRoomFor(const Client& client) const;
    void close(const Client& client) const { host_.close(client.connection); }

    /// Only marks the client, which is closed at the end of the room's current event. So a loop
    /// over the table may dismiss any client.
    void dismiss(Client& client, wire::CloseReason reason, std::string message);
    /// Those who were dismissed since the last call.
    std::vector<ConnectionId> takeDismissed() { return std::exchange(dismissed_, {}); }

private:
    RoomHost& host_;
    std::map<ConnectionId, Client> clients_;
    std::vector<ConnectionId> dismissed_;
};

}  // namespace pawl::server
