#include "simnet/server.hpp"

#include "core/handshake.hpp"

namespace pawl::simnet {

Server::Server(ServerSetup setup, std::uint64_t seed, const Micros& now)
    : disk(std::make_shared<Disk>(seed + 1)), setup_(std::move(setup)), random_(seed), now_(now) {}

void Server::start() {
    if (running()) return;
    Optional<server::RoomStart> recovered;
    try {
        recovered =
            server::recoverRoom(*disk, [this](const std::string& warning) { log({}, 0, warning); });
    } catch (const Error& error) {
        if (error.code() != ErrorCode::io) throw;
        disk->revive();
        return;
    }
    if (!recovered) {
        recovered = server::RoomStart{.world = setup_.makeWorld(),
                                      .settings = setup_.settings,
                                      .match = {.gameSettings = setup_.gameSettings},
                                      .rules = setup_.rulesFile};
    }
    runs.push_back({recovered->world.tick(), std::exchange(powerWasCut_, false)});
    log({}, runs.back().recoveredTick, "started");
    const auto storeBundle = [this](Tick /*tick*/, Bytes bundle) {
        bundles.push_back(std::move(bundle));
        return std::string("kept in memory");
    };
    server::RoomHost& host = *this;
    server::RoomSetup room{"main", disk, setup_.limits, setup_.rules, storeBundle};
    room.sharedRules = setup_.sharedRules;
    room_ = std::make_unique<server::Room>(host, std::move(room), std::move(*recovered), time());
}

void Server::kill() {
    if (running()) log({}, room_->world().tick(), "the process ends");
    for (auto& [id, connection] : connections_) {
        connection->down.end(now_ + connection->route->delay);
    }
    connections_.clear();
    jobs_.clear();
    room_.reset();
    disk->revive();
}

void Server::cutPower() {
    log({}, 0, "power cut");
    connections_.clear();
    kill();
    disk->cutPower();
    powerWasCut_ = true;
}

void Server::shutDown() {
    if (running()) room_->shutDown(wire::CloseReason::unavailable, time());
}

std::shared_ptr<Connection> Server::accept(const Route& route) {
    if (!running()) return nullptr;
    auto connection = std::make_shared<Connection>(Connection{&route, runs.size() - 1});
    connections_[++lastConnection_] = connection;
    return connection;
}

void Server::step() {
    if (!running()) return;
    for (auto at = connections_.begin(); at != connections_.end();) {
        at = serve(at->first, *at->second) ? std::next(at) : connections_.erase(at);
    }
    while (!jobs_.empty() && jobs_.begin()->first <= now_) jobs_.extract(jobs_.begin()).mapped()();
    if (const auto due = room_->nextWake(); due && *due <= time()) room_->wake(time());
    for (auto& [id, connection] : connections_) sendDatagrams(*connection);
    if (disk->killed() || room_->finished()) kill();
}

bool Server::serve(server::ConnectionId id, Connection& connection) {
    if (connection.closeBy) {
        transmit(connection);
        if (!connection.backlog.empty() && now_ < *connection.closeBy) return true;
        connection.down.end(now_ + connection.route->delay);
        return false;
    }
    if (transmit(connection) && connection.admitted) room_->drained(id, time());
    if (connection.route->partitioned) return true;
    if (connection.up.readable(now_)) {
        readFrames(id, connection, connection.lane.fromStream(connection.up.read(now_)));
    }
    for (const Bytes& datagram : connection.datagramsUp.receive(now_)) {
        connection.lane.setPathUp(true);
        readFrames(id, connection, connection.lane.fromDatagram(datagram, now_));
    }
    if (!connection.up.ended(now_)) return true;
    if (connection.admitted) room_->disconnected(id, time());
    return false;
}

void Server::readFrames(server::ConnectionId id, Connection& connection, protocol::ByteView bytes) {
    connection.frames.feed(bytes);
    while (const auto frame = connection.frames.next()) receive(id, connection, *frame);
}

void Server::sendDatagrams(Connection& connection) {
    while (const auto datagram = connection.lane.nextDatagram(now_)) {
        connection.datagramsDown.send(*datagram, *connection.route, random_, now_);
    }
}

void Server::receive(server::ConnectionId id, Connection& connection, protocol::ByteView frame) {
    if (connection.closeBy) return;
    if (connection.admitted) return room_->receive(id, frame, time());
    const auto verdict = server::checkHello(frame);
    if (const auto* admission = std::get_if<server::Admission>(&verdict)) {
        connection.admitted = true;
        room_->admit(id, admission->hello, admission->identity, time());
        if (admission->hello.lane != wire::LaneKind::none && !connection.closeBy) {
            send(id, server::makeFrame(wire::LaneOffer{}));
        }
        return;
    }
    send(id, server::makeFrame(std::get<wire::Goodbye>(verdict)));
    close(id);
}

bool Server::transmit(Connection& connection) {
    const Route& route = *connection.route;
    Bytes& backlog = connection.backlog;
    if (backlog.empty() || connection.broken || connection.down.unread() >= route.windowBytes) {
        return false;
    }
    const std::size_t size = std::min(backlog.size(), route.windowBytes - connection.down.unread());
    connection.down.write({backlog.data(), size}, route, random_, now_);
    backlog.erase(backlog.begin(), backlog.begin() + static_cast<std::ptrdiff_t>(size));
    return true;
}

void Server::send(server::ConnectionId connection, server::Frame frame) {
    const auto found = connections_.find(connection);
    if (found == connections_.end() || disk->killed()) return;
    Bytes& backlog = found->second->backlog;
    backlog.insert(backlog.end(), frame->begin(), frame->end());
    found->second->lane.wrote(*frame, now_);
    transmit(*found->second);
    largestBacklogBytes = std::max(largestBacklogBytes, backlog.size());
}

std::size_t Server::backlogBytes(server::ConnectionId connection) const {
    const auto found = connections_.find(connection);
    return found == connections_.end() ? 0 : found->second->backlog.size();
}

void Server::close(server::ConnectionId connection) {
    const auto found = connections_.find(connection);
    if (found != connections_.end()) found->second->closeBy = now_ + 2 * seconds;
}

void Server::offload(server::JobKind /*kind*/, std::function<void()> work,
                     std::function<void(server::Time)> done) {
    const auto later = [this] { return now_ + random_.between<Micros>(0, setup_.jobDelay); };
    jobs_.emplace(later(), [this, later, work = std::move(work), done = std::move(done)] {
        work();
        jobs_.emplace(later(), [this, done] { done(time()); });
    });
}

void Server::log(server::LogLevel /*level*/, Tick tick, std::string_view message) {
    if (trace) trace("server at tick " + std::to_string(tick) + ": " + std::string(message));
}

}  // namespace pawl::simnet
