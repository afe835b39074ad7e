// A client with no sockets, files or clock. A game uses it through Client, which supplies those;
// a port to another platform or a simulator supplies its own, through `exchange`.
#pragma once

#include <memory>

#include "pawl/client/types.hpp"

namespace pawl::client {

/// What has happened on the connection since the last exchange, in this order.
struct Input {
    bool opened = false;
    std::span<const std::uint8_t> received{};
    /// Why it closed, or failed to open.
    Optional<std::string> closed{};

    /// From the lane of Output::laneOffer. They count as having come before `closed`.
    std::span<const Bytes> datagrams{};
    /// Give these two in every exchange: whether its path can carry datagrams, and how large.
    bool laneUp = false;
    std::size_t lanePacketBytes = protocol::defaultLanePacketBytes;
};

/// What to do about the connection, in this order, and what to tell the game.
struct Output {
    Bytes send{};
    /// Report nothing more of this connection.
    bool close = false;
    /// If not empty, the room has moved: open this and all later connections to this HOST:PORT.
    std::string address{};
    bool open = false;
    /// It has input left over. Exchange again soon, and read no more until this is false.
    bool busy = false;
    /// To append to the journal's file, if one is being recorded.
    Bytes journal{};
    std::vector<Notice> notices{};

    /// To send on the lane, along with `send`. `close` then ends the lane too.
    std::vector<Bytes> datagrams{};
    /// Open a path to this, of the kind in Options::lane. If that fails, nothing need be done.
    Optional<wire::LaneOffer> laneOffer{};
    /// When the lane next has something to send. An exchange on every frame is soon enough.
    Optional<Micros> laneWake{};
};

/// One thread may use it at a time.
class Core {
public:
    /// Throws Error if an option is out of range.
    explicit Core(Options options, bool recordJournal = false);
    Core(const Core&) = delete;
    Core(Core&&) = delete;
    Core& operator=(const Core&) = delete;
    Core& operator=(Core&&) = delete;
    virtual ~Core();

    /// Does all the work: nothing else sends, steps or times out.
    Output exchange(const Input& input, Micros now);

    /// Queues operations that apply whole or not at all, and at most once. It gives an id to each
    /// definition that has none. `tick` is where to apply them, if not as soon as can be. Throws
    /// Error if they are out of range or too large, if the queue is full, or once closed.
    Submitted submit(std::vector<Operation> operations, Optional<Tick> tick = {});
    /// For a definition that others in its batch refer to. Ids must be used in the order in which
    /// they were made. Throws Error before the first Connected.
    Id newId();
    /// Holds a control at a value from -1 to 1, until it is set again, across reconnects too.
    void setControl(std::uint32_t channel, float value);
    /// Holds or releases one of 16 buttons. Going down is a press, which the next exchange sends
    /// and the room counts once, even if the button is up again by then.
    void setButton(std::uint32_t button, bool down);
    /// These two stay until they are set again. The data has at most 16 bytes.
    void setAim(Point aim);
    void setInputData(Bytes data);
    /// In a lockstep room: no more commands will come for this tick or those before it.
    void finishInput(Tick tick);
    void setView(const wire::View& view);
    /// For every later connection: renew a ticket before it expires. Throws Error if too long.
    void setTicket(std::string ticket);
    /// Leaves at the next exchange. Commands that are still unanswered get the code `io`.
    void close();

    [[nodiscard]] const Status& status() const;
    /// A replica's world at Status::tick. Null until Loaded, and from a desync to the next Loaded.
    /// Like `predicted`, it is valid until the next exchange.
    [[nodiscard]] const World* confirmed() const;
    /// The same some ticks on, with this client's own commands; without prediction, `confirmed`.
    [[nodiscard]] const World* predicted() const;
    [[nodiscard]] const Scenery& scenery() const;
    /// For drawing: by id, and interpolated to the time of the last exchange.
    [[nodiscard]] std::vector<Pose> poses() const;

private:
    class Session;
    std::unique_ptr<Session> session_;
};

}  // namespace pawl::client
