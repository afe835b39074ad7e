#include "local_transport.hpp"

#include <thread>

namespace pawl::offline {

client::Input LocalTransport::receive(bool reading) {
    client::Input input{.opened = std::exchange(justOpened_, false)};
    if (!pipe_ || !reading) return input;
    received_.clear();
    std::swap(received_, pipe_->toClient);
    input.received = received_;
    if (!received_.empty()) pipe_->drained = true;
    if (pipe_->closedByRoom) {
        input.closed = "the room closed the connection";
        pipe_.reset();
    }
    return input;
}

client::Micros LocalTransport::now() const {
    return host_->now() / std::chrono::microseconds(1);
}

void LocalTransport::perform(const client::Output& out) {
    if (pipe_) {
        pipe_->toRoom.insert(pipe_->toRoom.end(), out.send.begin(), out.send.end());
        if (out.close) std::exchange(pipe_, nullptr)->closedByClient = true;
    }
    if (out.open) {
        pipe_ = host_->connect();
        justOpened_ = true;
    }
    host_->deliver();
}

bool LocalTransport::answered() const {
    return pipe_ && (justOpened_ || pipe_->closedByRoom || !pipe_->toClient.empty());
}

void LocalTransport::wait(client::Micros timeoutMicros) {
    if (answered()) return;
    const server::Time timeout = std::chrono::microseconds(timeoutMicros);
    std::this_thread::sleep_for(std::min(timeout, host_->idleFor().value_or(timeout)));
}

}  // namespace pawl::offline
