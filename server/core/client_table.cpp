#include "core/client_table.hpp"

#include "core/goodbye.hpp"

namespace pawl::server {

Client& ClientTable::add(ConnectionId connection) {
    Client& client = clients_[connection];
    client.connection = connection;
    return client;
}

Client* ClientTable::find(ConnectionId connection) {
    const auto found = clients_.find(connection);
    return found == clients_.end() ? nullptr : &found->second;
}

void ClientTable::send(const Client& client, const wire::ServerMessage& message) const {
    sendFrame(client, makeFrame(message));
}

void ClientTable::sendFrame(const Client& client, Frame frame) const {
    host_.send(client.connection, std::move(frame));
}

std::size_t ClientTable::backlogBytes(const Client& client) const {
    return host_.backlogBytes(client.connection);
}

bool ClientTable::hasRoomFor(const Client& client) const {
    return backlogBytes(client) < sendWindowBytes;
}

void ClientTable::dismiss(Client& client, wire::CloseReason reason, std::string message) {
    if (client.dismissal) return;
    client.dismissal = makeGoodbye(reason, std::move(message));
    dismissed_.push_back(client.connection);
}

}  // namespace pawl::server
