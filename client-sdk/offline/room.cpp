#include "pawl/offline/room.hpp"

#include "local_transport.hpp"

namespace pawl::offline {

Room::Room(Options options) : host_(std::make_shared<LocalHost>(std::move(options))) {}

Room::~Room() {
    try {
        host_->shutDown();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        // Each tick was journaled as it was taken, so only the goodbyes are lost.
    }
}

std::unique_ptr<client::Client> Room::join(client::Options options,
                                           const std::string& journalFile) {
    refuseIfBusy();
    // A session is part of the world, so a random one would give each run other hashes.
    if (options.session.empty()) options.session = "offline " + std::to_string(++joins_);
    options.lane = wire::LaneKind::none;
    options.batchIdleTicks = false;
    return std::make_unique<client::Client>(std::make_unique<LocalTransport>(host_),
                                            std::move(options), journalFile);
}

void Room::setPaused(bool paused) {
    host_->setPaused(paused);
}

void Room::step(std::uint32_t ticks) {
    if (ticks > maxStepTicks) {
        throw Error(ErrorCode::outOfRange,
                    "step at most " + std::to_string(maxStepTicks) + " ticks");
    }
    host_->step(ticks);
}

void Room::advance(client::Micros micros) {
    if (micros < 0 || micros > maxAdvanceMicros) {
        throw Error(ErrorCode::outOfRange,
                    "advance by 0 to " + std::to_string(maxAdvanceMicros) + " microseconds");
    }
    host_->advance(std::chrono::microseconds(micros));
}

void Room::setRules(protocol::RulesFile file) {
    host_->visit([&](server::Room& room) {
        room.refuseIfFailed();
        room.setRules(std::move(file), host_->now());
    });
}

void Room::submit(Command command, Tick tick, std::function<void(const wire::Reply&)> onReply) {
    if (!onReply) onReply = [](const wire::Reply& /*reply*/) {};
    host_->visit([&](server::Room& room) {
        room.refuseIfFailed();
        room.submit(std::move(command), tick, std::move(onReply), host_->now());
    });
}

server::RoomInfo Room::info() const {
    server::RoomInfo info;
    host_->visit([&](const server::Room& room) { info = room.info(); });
    return info;
}

const std::string& Room::journalFailure() const {
    return host_->journalFailure();
}

void Room::read(const std::function<void(const World&)>& reader) const {
    host_->visit([&](const server::Room& room) {
        room.refuseIfFailed();
        reader(room.world());
    });
}

void Room::refuseIfBusy() const {
    host_->refuseIfBusy();
}

}  // namespace pawl::offline
