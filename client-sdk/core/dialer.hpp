// When to connect, when a silent connection is dead, and when to give up.
#pragma once

#include <algorithm>

#include "pawl/client/types.hpp"

namespace pawl::client {

class Dialer {
public:
    enum class State : std::uint8_t { waiting, opening, greeting, connected, closed };

    explicit Dialer(const Options& options)
        : reconnectFor_(options.reconnectForMicros), connectTimeout_(options.connectTimeoutMicros) {
        for (const char letter : options.session) {
            random_ = random_ * 131 + static_cast<unsigned char>(letter);
        }
    }

    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] bool inUse() const { return state_ != State::waiting && state_ != State::closed; }
    [[nodiscard]] bool everConnected() const { return everConnected_; }

    /// True if it is time to open a connection.
    bool dial(Micros now) {
        if (state_ != State::waiting || now < nextDial_) return false;
        state_ = State::opening;
        since_ = now;
        return true;
    }
    void opened() { state_ = State::greeting; }
    void welcomed(Micros silenceLimit, Micros now) {
        state_ = State::connected;
        silenceLimit_ = silenceLimit;
        since_ = now;
        lostAt_.reset();
        redirects_ = 0;
        everConnected_ = true;
    }
    void heard(Micros now) { heardAt_ = now; }

    [[nodiscard]] bool timedOut(Micros now) const {
        if (state_ == State::connected) return silenceLimit_ > 0 && now - heardAt_ > silenceLimit_;
        return inUse() && now - since_ > connectTimeout_;
    }

    /// True if it will dial again.
    bool lost(bool worthRetrying, Micros now) {
        // A server that lets us in and drops us at once is not dialled any faster for it.
        if (state_ == State::connected && now - since_ > maxPause) pause_ = firstPause;
        lostAt_ = lostAt_.value_or(now);
        const bool retrying = worthRetrying && now - *lostAt_ < reconnectFor_;
        state_ = retrying ? State::waiting : State::closed;

        // At random within the pause, so that a restarted server is not met by everyone at once.
        random_ = random_ * 6364136223846793005U + 1442695040888963407U;
        nextDial_ = now + pause_ / 2 + static_cast<Micros>(random_ >> 33U) % (pause_ / 2);
        pause_ = std::min(2 * pause_, maxPause);
        return retrying;
    }

    /// True if it will dial the new address, which it does at once.
    bool redirected(Micros now) {
        const bool following = ++redirects_ <= maxRedirects;
        state_ = following ? State::waiting : State::closed;
        nextDial_ = now;
        pause_ = firstPause;
        return following;
    }

private:
    /// In a row, with no welcome between them. It stops servers that redirect in a circle.
    static constexpr unsigned maxRedirects = 8;
    static constexpr Micros firstPause = microsPerSecond / 10;
    static constexpr Micros maxPause = 2 * microsPerSecond;

    Micros reconnectFor_;
    Micros connectTimeout_;
    Micros silenceLimit_ = 0;
    State state_ = State::waiting;
    bool everConnected_ = false;
    unsigned redirects_ = 0;
    Micros nextDial_ = std::numeric_limits<Micros>::min();
    Micros pause_ = firstPause;
    /// When it dialled or, once connected, when it was welcomed.
    Micros since_ = 0;
    Micros heardAt_ = 0;
    Optional<Micros> lostAt_;
    std::uint64_t random_ = 0;
};

}  // namespace pawl::client
