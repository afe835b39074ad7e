// Whether a room may run, and if not, why: it is paused, held, halted, finished, closing or failed,
// or its disk has failed.
#pragma once

#include "core/room_journal.hpp"

namespace pawl::server {

class RunState {
public:
    struct Closing {
        wire::CloseReason reason = wire::CloseReason::unavailable;
        /// For `moved`.
        std::string address{};
    };

    RunState(const RoomSettings& settings, const Timeline& timeline, const RoomJournal& journal)
        : settings_(settings), timeline_(timeline), journal_(journal) {}

    [[nodiscard]] const RoomSettings& settings() const { return settings_; }
    [[nodiscard]] bool held() const { return held_; }
    /// Its shared rules have failed. Unlike a pause, that does not outlast a restart.
    [[nodiscard]] bool halted() const { return halt_.has_value(); }
    [[nodiscard]] const Optional<std::string>& failure() const { return failure_; }
    [[nodiscard]] const Optional<Closing>& closing() const { return closing_; }
    [[nodiscard]] bool matchFinished() const { return matchFinished_; }
    /// It will never take another tick.
    [[nodiscard]] bool ending() const { return failure_ || closing_ || matchFinished_; }
    [[nodiscard]] bool runsByClock() const {
        return !settings_.paused && !held_ && settings_.pacing != wire::Pacing::stepped;
    }
    [[nodiscard]] wire::RoomState state() const;
    /// What clients are told.
    [[nodiscard]] wire::Status status() const;
    /// Why it is not running, for the operator. Empty if it is.
    [[nodiscard]] std::string cause() const;

    void setPaused(bool paused, std::string reason);
    void setHeld(bool held) { held_ = held; }
    void setHalt(Optional<std::string> reason) { halt_ = std::move(reason); }
    void fail(std::string message) { failure_ = std::move(message); }
    void finishMatch() { matchFinished_ = true; }
    void close(Closing closing) { closing_ = std::move(closing); }

private:
    RoomSettings settings_;
    const Timeline& timeline_;
    const RoomJournal& journal_;
    std::string pauseReason_;
    bool held_ = false;
    Optional<std::string> halt_;
    bool matchFinished_ = false;
    Optional<std::string> failure_;
    Optional<Closing> closing_;
};

}  // namespace pawl::server
