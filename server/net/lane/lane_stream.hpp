// A connection's stream with a lane beside it. What is written goes both ways, and a read gives
// each byte from whichever brings it first, so the connection need not know of the lane.
#pragma once

#include "net/lane/answer_credit.hpp"
#include "net/lane/lane_table.hpp"
#include "net/network.hpp"
#include "pawl/protocol/lane.hpp"

namespace pawl::server {

class LaneEnd final : public PathHost, public std::enable_shared_from_this<LaneEnd> {
public:
    /// For a stream that has given `readBytes`, and has been given none.
    LaneEnd(std::shared_ptr<LaneTable> table, LaneId id, const Strand& strand,
            std::uint64_t readBytes);
    LaneEnd(const LaneEnd&) = delete;
    LaneEnd(LaneEnd&&) = delete;
    LaneEnd& operator=(const LaneEnd&) = delete;
    LaneEnd& operator=(LaneEnd&&) = delete;
    ~LaneEnd() override;

    /// Gives the stream to use from now on, which must stay on the strand. The lane ends with it.
    std::unique_ptr<Stream> join(std::unique_ptr<Stream> stream, std::unique_ptr<SecurePath> path);

private:
    class Joined;

    struct Read {
        std::span<std::uint8_t> into{};
        Stream::Done done{};
    };

    void sendPacket(const Route& to, protocol::ByteView packet) override;
    void prove(const Route& route) override;
    void claim(const Route& route) override { table_->claim(id_, route); }
    void deliver(protocol::ByteView datagram) override;

    void read(Read wanted);
    void finishRead(Read& wanted);
    void wrote(protocol::ByteView bytes);
    void takePackets();
    void wake();
    /// After every event: sends what is due, and sets the timer.
    void pump(Time now);
    void count(bool up);
    void leave();

    std::shared_ptr<LaneTable> table_;
    LaneId id_;
    Strand strand_;
    Timer timer_;
    Optional<Time> timerSetFor_;
    protocol::Lane lane_;
    std::unique_ptr<Stream> stream_;
    /// Null once the lane has ended.
    std::unique_ptr<SecurePath> path_;
    Optional<Route> proven_;
    AnswerCredit credit_;
    bool countedUp_ = false;
    protocol::LaneStatistics counted_;

    /// In order, and not yet read. The lane's limit on its lead bounds it.
    Bytes unread_;
    std::array<std::uint8_t, 16 << 10> incoming_{};
    /// The read of `stream_` that is under way owns it. As the connection's read holds the
    /// connection, owning it here would make a cycle.
    std::weak_ptr<Read> waiting_;
    bool streamEnded_ = false;
};

}  // namespace pawl::server
