// Frames over a stream. A connection starts on a strand of its own for the Hello, and then moves
// to its room's, so that a room and its sockets share no lock.
#pragma once

#include <array>
#include <atomic>
#include <deque>

#include "net/network.hpp"
#include "pawl/protocol/codec.hpp"

namespace pawl::server {

class Connection : public std::enable_shared_from_this<Connection> {
public:
    class Owner {
    public:
        Owner() = default;
        Owner(const Owner&) = delete;
        Owner(Owner&&) = delete;
        Owner& operator=(const Owner&) = delete;
        Owner& operator=(Owner&&) = delete;
        virtual ~Owner() = default;

        /// False once it has handed the connection to another strand.
        virtual bool onFrame(Connection& connection, protocol::ByteView frame) = 0;
        /// After all the frames of one read.
        virtual void onFramesDone() {}
        virtual void onDrained(Connection& /*connection*/) {}
        /// With `malformed`, the connection is still open and the owner must close it.
        virtual void onEnded(Connection& connection, const std::string& malformed) = 0;
    };

    /// `open` counts the connections that exist.
    Connection(ConnectionId id, std::unique_ptr<Stream> stream, Strand strand,
               std::shared_ptr<std::atomic<std::uint32_t>> open);
    Connection(const Connection&) = delete;
    Connection(Connection&&) = delete;
    Connection& operator=(const Connection&) = delete;
    Connection& operator=(Connection&&) = delete;
    ~Connection();

    [[nodiscard]] ConnectionId id() const { return id_; }
    void start(std::shared_ptr<Owner> owner);
    /// The transport has done its own handshake.
    [[nodiscard]] bool isOpen() const { return opened_; }
    /// Call it on the new strand, after the last owner's `onFrame`, and then `read`.
    void moveTo(Strand strand, std::shared_ptr<Owner> owner, std::size_t maxFrameBytes);
    void read();

    /// For a lane, which joins the stream once the room has let the client in.
    void whenAdmitted(std::function<void(Connection&)> action) { onAdmitted_ = std::move(action); }
    void admitted() {
        if (onAdmitted_) std::exchange(onAdmitted_, {})(*this);
    }
    void wrapStream(const auto& wrap) { stream_ = wrap(std::move(stream_)); }
    [[nodiscard]] const Strand& strand() const { return strand_; }
    [[nodiscard]] std::size_t undeliveredBytes() const { return frames_.bufferedBytes(); }

    /// `intake` is that of the socket under its stream, and may be null.
    void setIntake(Intake* intake) { intake_ = intake; }
    /// These two are as in Intake. Call them only on the strand that it stays on.
    void deferReads(bool deferred);
    void collect();

    /// Only queues the frame, so that `flush` can write many at once.
    void send(Frame frame);
    void flush();
    [[nodiscard]] bool needsFlush() const { return !queue_.empty(); }
    [[nodiscard]] std::size_t backlogBytes() const { return backlogBytes_; }

    /// Writes what is queued, and gives the peer a moment to read it. The owner hears no more.
    void close();
    void abort();

private:
    bool deliver();
    /// True if a small backlog went straight to the network, which spares a task for its end.
    bool flushAtOnce();
    void written(bool succeeded);
    void lost();

    ConnectionId id_;
    std::unique_ptr<Stream> stream_;
    Intake* intake_ = nullptr;
    Strand strand_;
    std::shared_ptr<std::atomic<std::uint32_t>> open_;
    /// Null once it is closing.
    std::shared_ptr<Owner> owner_;
    Optional<Timer> linger_;
    std::function<void(Connection&)> onAdmitted_;

    protocol::FrameReader frames_{wire::maxHelloBytes};

    std::deque<Frame> queue_;
    Bytes gathered_;
    std::size_t backlogBytes_ = 0;
    bool opened_ = false;
    bool writing_ = false;
    /// Last, so that the members above share their cache lines.
    std::array<std::uint8_t, 16 << 10> incoming_{};
};

}  // namespace pawl::server
