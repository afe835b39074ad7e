#include "simnet/life_cycle/hosted_room.hpp"

#include "core/failure.hpp"
#include "pawl/protocol/codec.hpp"
#include "simnet/life_cycle/referee.hpp"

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
    while (!kicked_.empty() && kicked_.begin()->first <= info_.tick) {
        listeners_.onKeptOut(info_, kicked_.extract(kicked_.begin()).mapped());
    }
    if (!room_->finished()) return;
    room_.reset();
    listeners_.onEnded();
}

void HostedRoom::addVisitor(const Visitor& visitor) {
    visitors_[++lastConnection_] = visitor;
    visit([connection = lastConnection_, visitor](server::Room& room, server::Time now) {
        const Role role = visitor.name.empty() ? Role::spectator : Role::player;
        const wire::Hello hello{.ticket = visitor.ticket, .closeReasons = wire::closeReasonCount};
        room.admit(connection, hello, {visitor.name, 0, role}, now);
    });
}

void HostedRoom::ban(const std::string& name) {
    visit([this, name](server::Room& room, server::Time now) {
        // A room that is held for a move refuses.
        if (server::failureOf([&] { room.kick(name, "by an admin", true, now); })) return;
        room.whenPublished([this, name] { listeners_.onKeptOut(info_, {name}); }, now);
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
        listeners_.onWelcome(info_, visitors_.at(connection));
    }
    const auto* goodbye = std::get_if<wire::Goodbye>(&message);
    if (!goodbye) return;
    if (!welcomed_.contains(connection)) return listeners_.onRefusal(goodbye->reason);
    listeners_.onGoodbye(info_, *goodbye);
    if (goodbye->message != Referee::kickReason) return;
    Visitor visitor = visitors_.at(connection);
    if (goodbye->reason == wire::CloseReason::banned) visitor.ticket.clear();
    kicked_.emplace(room_->world().tick(), std::move(visitor));
}

void HostedRoom::offload(server::JobKind /*kind*/, std::function<void()> work,
                         std::function<void(server::Time)> done) {
    jobs_.post([this, work = std::move(work), done = std::move(done)] {
        work();
        visit([done](server::Room& /*room*/, server::Time now) { done(now); });
    });
}

}  // namespace pawl::simnet
