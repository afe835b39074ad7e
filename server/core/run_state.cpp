#include "core/run_state.hpp"

namespace pawl::server {

wire::RoomState RunState::state() const {
    if (failure_) return wire::RoomState::failed;
    if (!journal_.error().empty()) return wire::RoomState::diskFailed;
    return settings_.paused || held_ || halt_ ? wire::RoomState::paused : wire::RoomState::running;
}

wire::Status RunState::status() const {
    wire::Status status{timeline_.published(), journal_.durable(), state()};
    // Clients are not told the cause, which has the server's paths in it.
    if (status.state == wire::RoomState::diskFailed) {
        status.message = "the server's disk has failed";
    }
    if (status.state == wire::RoomState::paused) {
        status.message = held_ ? "it is moving to another server" : halt_.value_or(pauseReason_);
    }
    return status;
}

std::string RunState::cause() const {
    return failure_.value_or(journal_.error().empty() ? status().message : journal_.error());
}

void RunState::setPaused(bool paused, std::string reason) {
    settings_.paused = paused;
    pauseReason_ = std::move(reason);
}

}  // namespace pawl::server
