// One client's dealings with one room, over as many connections as it takes.
#pragma once

#include "dialer.hpp"
#include "held_input.hpp"
#include "lane_end.hpp"
#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/packed.hpp"
#include "replica.hpp"
#include "viewer.hpp"

namespace pawl::client {

class Core::Session {
public:
    Session(Options options, bool recordJournal);
    Output exchange(const Input& input, Micros now);

private:
    friend class Core;

    void takeIn(const Input& input);
    void greet();
    void readMessages();
    bool readMessage();
    void dispatch(wire::ServerMessage& message);
    void checkConnection();
    void disconnect(Disconnected why);
    void leave();
    Pace keepPace();
    void speak(const Pace& pace);
    void endInput(const Pace& pace);
    void updateStatus(const Pace& pace);

    void handle(const wire::Welcome& welcome);
    void handle(const wire::Goodbye& goodbye);
    void handle(const wire::Replies& replies);
    void handle(const wire::TickUpdate& update);
    void handle(const wire::CompressedTick& compressed);
    void handle(const wire::PackedUpdate& packed);
    void handle(const wire::Status& status);
    void handle(const wire::Pong& pong);
    void handle(const wire::LaneOffer& offer) { lane_.offered(offer, out_); }
    void handle(wire::Poses frame);
    /// Gives any other message to the replica or the viewer.
    template <class Message>
    void passOn(Message& message);

    [[nodiscard]] bool isReplica() const { return options_.feed == wire::Feed::replica; }
    [[nodiscard]] bool connected() const { return dialer_.state() == Dialer::State::connected; }
    [[nodiscard]] Tick tickInHand() const;
    [[nodiscard]] Phase phase() const;

    Options options_;
    Status status_;
    /// A member, so that nothing is lost if the game's `onTick` throws.
    Output out_;
    Micros now_ = 0;

    Dialer dialer_;
    LaneEnd lane_;
    protocol::FrameReader frames_{wire::maxServerFrameBytes};
    /// What is left of the last PackedUpdate, which comes before any further frame.
    std::deque<wire::ServerMessage> unpacked_;
    protocol::RecentInputs recentInputs_;
    /// The last PackedUpdate was several ticks with no commands. Pongs would be a sixth of such
    /// bytes.
    bool idleBatches_ = false;
    /// Why the connection closed, until the messages that came before that have been read.
    Optional<std::string> hungUp_;
    bool leaving_ = false;
    bool viewChanged_ = false;

    Pacer pacer_;
    std::uint32_t ticksThisPoll_ = 0;
    /// A verified tick that the game has yet to see.
    const TickResult* verified_ = nullptr;
    /// The tick at which catching up began.
    Tick behindSince_ = 0;
    bool caughtUp_ = false;
    /// The first tick whose input is not finished, and the same as the server last heard it.
    Tick inputOpen_ = 0;
    Tick inputOpenSent_ = 0;

    Outbox outbox_;
    HeldInput held_;
    Replica replica_;
    Viewer viewer_;
};

}  // namespace pawl::client
