#include "core/context.hpp"

namespace pawl::server {
namespace {

bool isWorthRetrying(wire::CloseReason reason) {
    using enum wire::CloseReason;
    return reason == full || reason == timeout || reason == tooSlow || reason == unavailable ||
           reason == moved;
}

}  // namespace

wire::Goodbye makeGoodbye(wire::CloseReason reason, std::string message) {
    constexpr std::size_t maxMessageBytes = 1024;
    if (message.size() > maxMessageBytes) {
        // Cut between characters, since a FlatBuffers string must be UTF-8.
        std::size_t end = maxMessageBytes;
        while (end > 0 && (message[end] & 0xC0) == 0x80) --end;
        message.resize(end);
    }
    return {.reason = reason, .message = std::move(message), .retry = isWorthRetrying(reason)};
}

RoomContext::RoomContext(std::string roomName, RoomHost& roomHost, const RoomLimits& roomLimits,
                         World startingWorld, std::uint32_t keyframeTicks, Enter enter)
    : name(std::move(roomName)),
      host(roomHost),
      limits(roomLimits),
      world(std::move(startingWorld)),
      history({world.tick(), world.hash()}, keyframeTicks, limits),
      published(world.tick()),
      enter_(std::move(enter)) {}

void RoomContext::log(LogLevel level, std::string_view message) const {
    host.log(level, history.last(), message);
}

void RoomContext::send(const Client& client, const wire::ServerMessage& message) const {
    host.send(client.connection, makeFrame(message));
}

bool RoomContext::hasRoomFor(const Client& client) const {
    return host.backlogBytes(client.connection) < sendWindowBytes;
}

void RoomContext::dismiss(Client& client, wire::CloseReason reason, std::string message) {
    if (client.dismissal) return;
    client.dismissal = makeGoodbye(reason, std::move(message));
    dismissed.push_back(client.connection);
}

void RoomContext::countAnswer(const Outcome& outcome) {
    ++counters.commands;
    if (outcome.ok()) return;
    ++counters.refusals;
    host.noteRefusedCommand(outcome.code);
}

void RoomContext::offload(JobKind kind, Work work, Done done) {
    auto error = std::make_shared<std::string>();
    ++jobs_;
    host.offload(
        kind,
        [work = std::move(work), error] {
            try {
                work();
            } catch (const std::exception& thrown) {
                *error = thrown.what();
            }
        },
        [this, done = std::move(done), error](Time now) {
            --jobs_;
            enter_(now, [&] { done(now, *error); });
        });
}

void RoomContext::offloadWithWorld(std::function<void(const World&)> work, Done done) {
    offload(
        JobKind::compute, [copy = WorldCopy(world), work = std::move(work)] { work(copy.open()); },
        std::move(done));
}

World WorldCopy::open() const {
    World world;
    world.restore(*saved_);
    return world;
}

}  // namespace pawl::server
