// Takes each new connection as far as its Hello, and hands it to its room or turns it away.
#pragma once

#include "host/rooms.hpp"
#include "net/lane/lane_port.hpp"
#include "net/websocket.hpp"

namespace pawl::server {

class Gate {
public:
    Gate(const ServerOptions& options, Rooms& rooms, EventLoop& loop, const Log& log);

    /// From any thread.
    void accept(std::unique_ptr<Stream> stream);
    void setPagePort(std::uint16_t port) { origins_.setPagePort(port); }
    [[nodiscard]] std::uint32_t connections() const { return *open_; }
    LanePort& lanes() { return lanes_; }
    [[nodiscard]] const LanePort& lanes() const { return lanes_; }

private:
    class Greeter;

    /// False if it has gone to a room.
    bool greet(Connection& connection, protocol::ByteView hello);
    void refuse(Connection& connection, const wire::Goodbye& goodbye);
    void noteRefusal(ConnectionId id, wire::CloseReason reason, const std::string& message);

    const ServerOptions& options_;
    Rooms& rooms_;
    EventLoop& loop_;
    const Log& log_;
    Origins origins_{options_};
    ReadTicket readTicket_;
    LanePort lanes_;
    std::shared_ptr<std::atomic<std::uint32_t>> open_ =
        std::make_shared<std::atomic<std::uint32_t>>(0);
    std::atomic<ConnectionId> lastId_ = 0;
    std::mutex logMutex_;
    TokenBucket logs_{1, 20};
};

}  // namespace pawl::server
