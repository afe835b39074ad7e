// Clock sync: which tick a command should name, and which moment to show.
#pragma once

#include "timeline.hpp"

namespace pawl::client {

/// In ticks.
struct Pace {
    /// Whether commands should name `input`. If not, they run as soon as they arrive.
    bool timed = false;
    /// A command sent now arrives while this tick is still open.
    Tick input = 0;
    /// How far to predict.
    double predicted = 0;
    /// The moment of the confirmed stream to draw, late enough that the frame after it has come.
    double playback = 0;
};

class Pacer {
public:
    /// For a new connection, or a room that has stopped or started.
    void restart(std::uint32_t tickRate, wire::Pacing pacing, bool running);

    /// The stamp of a Ping, if one is due. They are fewer while `idle`.
    Optional<std::uint64_t> ping(Micros now, bool idle);
    void pong(const wire::Pong& pong, Micros now);
    /// A tick or a pose frame has just arrived.
    void sawTick(Tick tick, Micros now);

    /// `confirmed` is the last tick that the client has received.
    Pace update(Tick confirmed, const PredictionOptions& options, Micros now);
    [[nodiscard]] Micros roundTripMicros() const;

private:
    [[nodiscard]] double toTicks(Micros time) const;
    Optional<double> inputMoment(Tick confirmed, Micros now);

    static constexpr std::size_t pingWindow = 16;
    std::uint32_t tickRate_ = 1;
    wire::Pacing pacing_ = wire::Pacing::realTime;
    bool running_ = false;

    /// Where the room's clock will be when something sent now reaches it. A Pong measures just
    /// that, so nothing is assumed about how the round trip splits.
    Timeline arrival_{Timeline::Edge::upper, pingWindow};
    /// Which tick has surely arrived by now.
    Timeline stream_{Timeline::Edge::lower, 64};
    std::deque<Micros> roundTrips_;
    std::uint64_t pings_ = 0;
    Micros lastPing_ = 0;

    Tick newest_ = 0;
    Micros newestAt_ = 0;
    /// The ticks between frames: 1 for a replica.
    double frameTicks_ = 1;
    Pace last_;
};

}  // namespace pawl::client
