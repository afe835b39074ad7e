// The server's UDP port, which all lanes share, and the offer that gives a connection its lane.
#pragma once

#include <thread>

#include "net/connection.hpp"
#include "net/lane/lane_table.hpp"
#include "pawl/server/server.hpp"

namespace pawl::server {

class LanePort {
public:
    LanePort() = default;
    LanePort(const LanePort&) = delete;
    LanePort(LanePort&&) = delete;
    LanePort& operator=(const LanePort&) = delete;
    LanePort& operator=(LanePort&&) = delete;
    ~LanePort() { stop(); }

    /// Starts a thread that reads the port. `options.port` is the game port's true number. Throws
    /// Error if the port cannot be bound, and then makes no offers.
    void open(const ServerOptions& options, bool anyPortWillDo);
    /// Call it before the lanes' event loop is destroyed.
    void stop();

    /// 0 if it is not open.
    [[nodiscard]] std::uint16_t number() const { return number_; }
    [[nodiscard]] const LaneCounters& counters() const { return table_->counters(); }

    /// Queues an offer, if the Hello asks for a kind of lane that there is. Call it on the strand
    /// that the connection will stay on, before its first write and with no read under way.
    void offer(Connection& connection, const wire::Hello& hello, std::size_t helloBytes);

private:
    void readPackets();

    std::shared_ptr<LaneTable> table_ = std::make_shared<LaneTable>();
    std::vector<std::unique_ptr<PathKind>> kinds_;
    /// Where clients are told to write.
    wire::LaneOffer advertised_;
    std::shared_ptr<UdpSocket> socket_;
    std::atomic<std::uint16_t> number_ = 0;
    std::thread reader_;
};

}  // namespace pawl::server
