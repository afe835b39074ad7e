#include "simnet/life_cycle/hosted_room.hpp"

#include "pawl/protocol/codec.hpp"

namespace pawl::simnet {

HostedRoom::HostedRoom(const Micros& now, const Lane& lane, server::RoomSetup setup,
                       server::RoomStart start, Listeners listeners)
    : now_(now), events_(lane), jobs_(lane), listeners_(std::move(listeners)) {
    server::RoomHost& host = *this;
    room_ = std::make_unique<server::Room>(host, std::move(setup), std::move(start), time());
    info_ = room_->info();
}

void HostedRoom::visit(std::function<void(server::Room&, server::Time)> action) {
    if (ended()) return;
    events_.post([this, action = std::move(action)] {
        if (ended()) return;
        started_ = true;
        action(*room_, time());
        afterEvent();
    });
}

void HostedRoom::step() {
    while (jobs_.runOne()) {
    }
    if (stuck) return;
    while (events_.runOne()) {
    }
    if (ended() || !started_) return;
    if (const auto due = room_->nextWake(); due && *due <= time()) {
        room_->wake(time());
        afterEvent();
    }
}

void HostedRoom::afterEvent() {
    publishInfo();
    if (!room_->finished()) return;
    room_.reset();
    listeners_.onEnded();
}

void HostedRoom::addVisitor() {
    visit([connection = ++lastConnection_](server::Room& room, server::Time now) {
        room.admit(connection, {}, {.role = Role::spectator}, now);
    });
}

void HostedRoom::dropVisitors() {
    visit([this](server::Room& room, server::Time now) {
        for (const server::ConnectionId each : std::exchange(welcomed_, {})) {
            room.disconnected(each, now);
        }
    });
}

void HostedRoom::send(server::ConnectionId connection, server::Frame frame) {
    const wire::ServerMessage message =
        wire::decodeServerMessage(std::span(*frame).subspan(protocol::framePrefixBytes));
    if (std::holds_alternative<wire::Welcome>(message)) {
        welcomed_.insert(connection);
        listeners_.onWelcome();
    }
    const auto* goodbye = std::get_if<wire::Goodbye>(&message);
    if (goodbye && welcomed_.contains(connection)) listeners_.onGoodbye(*goodbye);
}

void HostedRoom::offload(server::JobKind /*kind*/, std::function<void()> work,
                         std::function<void(server::Time)> done) {
    jobs_.post([this, work = std::move(work), done = std::move(done)] {
        work();
        visit([done](server::Room& /*room*/, server::Time now) { done(now); });
    });
}

}  // namespace pawl::simnet
