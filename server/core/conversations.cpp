#include "core/conversations.hpp"

#include "core/goodbye.hpp"
#include "core/replica_status.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

using wire::CloseReason;

constexpr Time heartbeatInterval = std::chrono::milliseconds(500);

std::string labelOf(ConnectionId connection, const Identity& identity) {
    const std::string who = !identity.player.empty()           ? protocol::quote(identity.player)
                            : identity.role == Role::spectator ? "spectator"
                                                               : "guest";
    return who + " #" + std::to_string(connection);
}

/// A viewer cannot read an event whose type is newer than it is.
std::uint32_t eventsKnownTo(const wire::Hello& hello) {
    const auto first = static_cast<std::uint32_t>(EventType::bodyDisabled);
    return (1U << std::clamp(hello.eventTypes, first, 31U)) - 1;
}

/// The room, and not the client, chose to end it.
bool isDrop(CloseReason reason) {
    using enum CloseReason;
    return reason == malformed || reason == timeout || reason == tooSlow || reason == tooFast ||
           reason == desync;
}

/// The roster will close `other` if it takes `client`.
bool takesPlayerOf(const Client& client, const Client& other) {
    return client.identity.role != Role::spectator && other.player != hostPlayer &&
           !client.identity.player.empty() && client.identity.player == other.identity.player;
}

/// Socket buffers hide minutes of small ticks, so a replica's own word is the better measure.
Tick tickReached(Client& client, Tick published) {
    if (client.feed == wire::Feed::replica)
        return std::max(client.reachedTick, client.replica.start);
    const ViewerStream& stream = client.viewer;
    const bool owedPoses = stream.posesDue && stream.view.rateHertz > 0;
    if (!owedPoses || stream.phase != ViewerStream::Phase::live) client.reachedTick = published;
    return client.reachedTick;
}

std::vector<wire::Reply> takeReadyReplies(Client& client, Tick published) {
    std::vector<wire::Reply> ready;
    for (; !client.replies.empty() && client.replies.front().tick <= published;
         client.replies.pop_front()) {
        ready.push_back(std::move(client.replies.front().item));
    }
    return ready;
}

Frame frameOfReplies(std::vector<wire::Reply> replies, bool packs) {
    if (!packs || !wire::canPack(replies)) return makeFrame(wire::Replies{std::move(replies)});
    return std::make_shared<const Bytes>(
        wire::encodePackedFrame(replies.front().tick + 1, {}, replies));
}

}  // namespace

void Conversations::admit(ConnectionId connection, const wire::Hello& hello,
                          const Identity& identity, Time now) {
    if (room_.clients.empty()) nextHeartbeat_ = now + heartbeatInterval;
    Client& client = room_.clients.add(connection);
    client.label = labelOf(connection, identity);
    client.session = hello.session;
    client.build = hello.platform.empty() ? hello.build : hello.build + ", " + hello.platform;
    client.identity = identity;
    client.pass = passOf(hello);
    client.closeReasons = hello.closeReasons;
    client.feed = hello.feed;
    client.packs = hello.packedUpdates;
    client.replica.compresses = hello.compressedTicks;
    client.replica.batchesIdleTicks = hello.packedUpdates && hello.batchIdleTicks;
    client.replica.wantsRules = hello.wantsRules && hello.feed == wire::Feed::replica;
    client.viewer.knownEvents = eventsKnownTo(hello);
    client.lastHeard = now;
    client.active = hello.feed != wire::Feed::replica;

    if (room_.run.failure()) {
        room_.clients.dismiss(client, CloseReason::roomFailed, "the room has failed");
    } else if (room_.run.matchFinished() && room_.journal.durable() == room_.timeline.last()) {
        dismissWithResult(client);
    } else if (const auto& closing = room_.run.closing()) {
        room_.clients.dismiss(client, closing->reason, "the room is closing");
    } else if (room_.match.refuse(client)) {
        room_.report.countRefusedClient(client.dismissal.value_or(wire::Goodbye{}).reason);
    } else {
        welcome(client, hello);
        flush(client, now);
    }
}

void Conversations::welcome(Client& client, const wire::Hello& hello) {
    const RoomLimits& limits = room_.limits;
    // A guest's session shows in its name, so knowing it must not let a spectator cut off an admin.
    for (auto& [connection, other] : room_.clients) {
        if (&other != &client && !client.session.empty() && other.session == client.session &&
            other.identity.player == client.identity.player &&
            other.identity.role <= client.identity.role) {
            room_.clients.dismiss(other, CloseReason::replaced, "this client has connected again");
        }
    }
    const Role role = client.identity.role;
    wire::Welcome message{.protocol = wire::protocolVersion,
                          .revision = simulationRevision,
                          .build = protocol::buildDescription(),
                          .room = room_.report.roomName(),
                          .role = role,
                          .team = client.identity.team,
                          .tick = room_.timeline.published(),
                          .tickRate = room_.pacer.clock().tickRate(),
                          .pacing = room_.run.settings().pacing,
                          .timeoutMillis = limits.silenceMillis,
                          .guestGraceMillis = limits.guestGraceMillis,
                          .maxTicksAhead = limits.ticksAhead,
                          .maxPendingCommands = limits.pendingCommands,
                          .commandsPerSecond = role == Role::admin ? 0 : limits.commandsPerSecond,
                          .packedSubmits = true};
    try {
        std::size_t staying = 0;
        for (const auto& [connection, other] : room_.clients) {
            if (!other.dismissal && !takesPlayerOf(client, other)) ++staying;
        }
        if (staying > limits.clients) {
            throw Error(ErrorCode::limit,
                        "the room has its limit of " + std::to_string(limits.clients) + " clients");
        }
        if (client.feed == wire::Feed::viewer) ViewerFeed::setView(client, hello.view);
        if (role != Role::spectator) room_.roster.connect(client, message);
    } catch (const Error& error) {
        const bool full = error.code() == ErrorCode::limit;
        const CloseReason reason = full ? CloseReason::full : CloseReason::malformed;
        room_.report.countRefusedClient(reason);
        room_.clients.dismiss(client, reason, error.what());
        return;
    }
    room_.report.countJoin();
    room_.match.noteWelcome(client);
    if (client.feed == wire::Feed::replica)
        message.resumed = room_.replicas.start(client, hello.resume);
    if (client.feed == wire::Feed::viewer) room_.viewers.loadNewViewers();
    room_.clients.send(client, std::move(message));
    room_.clients.send(client, room_.run.status());
    room_.rules.sendTo(client);
    room_.report.log(LogLevel::info, client.label + " joined (role " + std::string(nameOf(role)) +
                                         ", feed " + std::string(nameOf(client.feed)) + ")");
}

void Conversations::receive(ConnectionId connection, protocol::ByteView frame, Time now) {
    Client* client = room_.clients.find(connection);
    if (!client) return;
    client->lastHeard = now;
    try {
        handle(*client, frame, now);
    } catch (const Error& error) {
        room_.clients.dismiss(*client, CloseReason::malformed, error.what());
    }
    if (!client->replies.empty()) flush(*client, now);
}

void Conversations::handle(Client& client, protocol::ByteView frame, Time now) {
    wire::ClientMessage message;
    try {
        message = wire::decodeClientMessage(frame);
    } catch (const Error& error) {
        // A sound frame with a command that this build cannot take still gets its reply.
        const Optional<std::uint64_t> sequence = wire::submittedSequence(frame);
        if (!sequence || error.code() == ErrorCode::corrupt) throw;
        const ErrorCode code =
            error.code() == ErrorCode::version ? ErrorCode::invalid : error.code();
        submitFrom(client, {*sequence}, {code, error.what()}, now);
        return;
    }

    if (auto* submit = std::get_if<wire::Submit>(&message)) {
        submitFrom(client, std::move(*submit), {}, now);
    } else if (const auto* packed = std::get_if<wire::PackedSubmit>(&message)) {
        submitFrom(client, wire::unpack(*packed), {}, now);
    } else if (!client.messages.take(now)) {
        room_.clients.dismiss(client, CloseReason::tooFast, "too many messages a second");
    } else if (const auto* ping = std::get_if<wire::Ping>(&message)) {
        answerPing(client, *ping, now);
    } else if (const auto* input = std::get_if<wire::InputDone>(&message)) {
        room_.roster.noteInput(client, input->tick);
    } else if (const auto* report = std::get_if<wire::HashReport>(&message)) {
        client.reachedTick = report->tick;
        if (client.feed == wire::Feed::replica) room_.desyncs.check(client, *report, now);
    } else if (const auto* chunk = std::get_if<wire::SnapshotChunk>(&message)) {
        room_.desyncs.receive(client, *chunk);
    } else if (const auto* view = std::get_if<wire::View>(&message)) {
        ViewerFeed::setView(client, *view);
    } else if (std::holds_alternative<wire::Goodbye>(message)) {
        room_.clients.dismiss(client, CloseReason::leaving, "goodbye");
    } else {
        throw Error(ErrorCode::invalid, "a Hello may come only once, as the first message");
    }
}

void Conversations::submitFrom(Client& client, wire::Submit submit, const Outcome& refusal,
                               Time now) {
    if (client.identity.role != Role::spectator) {
        room_.roster.submit(client, std::move(submit), refusal, now);
    } else if (client.messages.take(now)) {
        const Outcome forbidden{ErrorCode::forbidden, "a spectator cannot send commands"};
        room_.report.countAnswer(forbidden);
        client.replies.push_back({0, {submit.sequence, room_.timeline.published(), forbidden}});
    } else {
        room_.clients.dismiss(client, CloseReason::tooFast, "too many messages a second");
    }
}

void Conversations::answerPing(const Client& client, const wire::Ping& ping, Time now) {
    wire::Pong pong{ping.sentMicros, room_.timeline.last()};
    if (room_.run.runsByClock() && room_.pacer.nextTick() && room_.pacer.clock().due() > now) {
        const auto left =
            std::chrono::ceil<std::chrono::microseconds>(room_.pacer.clock().due() - now);
        pong.closesInMicros = static_cast<std::uint32_t>(left.count());
    }
    room_.clients.send(client, pong);
    room_.report.notePing(client.connection, now);
}

void Conversations::drained(ConnectionId connection, Time now) {
    Client* client = room_.clients.find(connection);
    if (client && client->feed != wire::Feed::none) flush(*client, now);
}

void Conversations::flush(Client& client, Time now) {
    if (client.dismissal) return;
    std::vector<wire::Reply> ready = takeReadyReplies(client, room_.timeline.published());
    if (client.feed == wire::Feed::replica) {
        const bool steady = room_.run.runsByClock() && !room_.run.ending() &&
                            room_.run.settings().pacing == wire::Pacing::realTime &&
                            room_.run.state() == wire::RoomState::running;
        room_.replicas.flush(client, ready, steady ? room_.pacer.clock().tickRate() : 0, now);
    }
    if (client.feed == wire::Feed::viewer) {
        // By the clock, a new view waits for its turn; without it, no tick may ever come.
        ViewerStream& stream = client.viewer;
        if (stream.viewChanged && !stream.posesDue && !room_.run.runsByClock()) {
            stream.posesDue = stream.posesOnRequest.take(now);
        }
        room_.viewers.flush(client);
    }

    if (!ready.empty())
        room_.clients.sendFrame(client, frameOfReplies(std::move(ready), client.packs));
    // Retries can pile up behind a tick that the disk is holding back.
    if (client.replies.size() > std::size_t{256} * room_.limits.pendingCommands) {
        room_.clients.dismiss(client, CloseReason::tooFast, "too many replies are waiting");
    }
}

void Conversations::flushAll(Time now) {
    for (auto& [connection, client] : room_.clients) flush(client, now);
    if (now >= nextHeartbeat_) heartbeat(now);
}

Optional<Time> Conversations::nextHeartbeat() const {
    return room_.clients.empty() ? std::nullopt : Optional<Time>(nextHeartbeat_);
}

void Conversations::heartbeat(Time now) {
    nextHeartbeat_ = now + heartbeatInterval;
    if (room_.clients.empty()) return;
    const RoomLimits& limits = room_.limits;
    const Frame frame = makeFrame(room_.run.status());
    Frame withReplicas;
    for (auto& [connection, client] : room_.clients) {
        // A viewer's last poses may be larger than the queue, and no more are made till they go.
        const std::size_t allowed = limits.queueBytes + client.viewer.largestFrameBytes;
        if (now - client.lastHeard > std::chrono::milliseconds(limits.silenceMillis)) {
            room_.clients.dismiss(client, CloseReason::timeout,
                                  "nothing was heard for " + std::to_string(limits.silenceMillis) +
                                      " ms; send a Ping every second");
        } else if (room_.clients.backlogBytes(client) > allowed + sendWindowBytes) {
            room_.clients.dismiss(client, CloseReason::tooSlow, "this client has stopped reading");
        } else if (!client.dismissal) {
            const bool wanted = client.viewer.view.replicas;
            if (wanted && !withReplicas)
                withReplicas = listReplicas(room_.run.status(), room_.clients);
            room_.clients.sendFrame(client, wanted ? withReplicas : frame);
        }
    }
    room_.desyncs.expire(now);
    measureBacklog();
}

void Conversations::measureBacklog() {
    backlog_ = {.commandBytes = room_.roster.pendingBytes(),
                .journalBytes = room_.journal.queuedBytes()};
    for (auto& [connection, client] : room_.clients) {
        backlog_.sendBytes += room_.clients.backlogBytes(client) + client.viewer.queuedBytes;
        if (client.feed == wire::Feed::none) continue;
        const Tick published = room_.timeline.published();
        const Tick lag = published - std::min(published, tickReached(client, published));
        backlog_.lagTicks = std::max(backlog_.lagTicks, lag);
        room_.report.noteLag(room_.pacer.clock().period() * lag);
    }
}

RoomBacklog Conversations::backlog() const {
    return room_.clients.empty() ? RoomBacklog{} : backlog_;
}

void Conversations::disconnected(ConnectionId connection, Time now, const std::string& malformed) {
    Client* client = room_.clients.find(connection);
    if (!client) return;
    if (!malformed.empty()) {
        room_.clients.dismiss(*client, CloseReason::malformed, malformed);
        return;
    }
    room_.report.log(LogLevel::info, client->label + " disconnected");
    forget(*client, false, now);
}

void Conversations::dismissForClosing(const RunState::Closing& closing) {
    const std::string message =
        closing.reason == CloseReason::roomClosed ? "the room has been closed"
        : closing.reason == CloseReason::moved    ? "the room has moved to " + closing.address
                                                  : "the server is stopping";
    for (auto& [connection, client] : room_.clients) {
        if (client.feed == wire::Feed::replica) room_.replicas.finish(client);
        room_.clients.dismiss(client, closing.reason, message);
    }
}

void Conversations::dismissForFinish() {
    for (auto& [connection, client] : room_.clients) {
        if (client.feed == wire::Feed::replica) room_.replicas.finish(client);
        if (client.feed == wire::Feed::viewer) room_.viewers.finish(client);
        dismissWithResult(client);
    }
}

void Conversations::dismissWithResult(Client& client) {
    if (client.dismissal) return;
    room_.clients.dismiss(client, CloseReason::finished, "the match has finished");
    if (client.dismissal) client.dismissal->result = room_.match.record().result;
}

void Conversations::dismissForFailure() {
    for (auto& [connection, client] : room_.clients) {
        room_.clients.dismiss(client, CloseReason::roomFailed,
                              "the room has failed; the server's log has the cause");
    }
}

void Conversations::closeDismissed(Time now) {
    for (const ConnectionId connection : room_.clients.takeDismissed()) {
        Client* client = room_.clients.find(connection);
        if (!client || !client->dismissal) continue;
        wire::Goodbye& goodbye = *client->dismissal;
        goodbye.tick = room_.timeline.published();
        if (const auto& closing = room_.run.closing();
            closing && goodbye.reason == CloseReason::moved) {
            goodbye.address = closing->address;
        }
        if (isDrop(goodbye.reason)) room_.report.countDroppedClient(goodbye.reason);
        room_.report.log(isDrop(goodbye.reason) ? LogLevel::warning : LogLevel::info,
                         client->label + " left (" + std::string(nameOf(goodbye.reason)) +
                             "): " + goodbye.message);
        room_.clients.send(*client, readableBy(goodbye, client->closeReasons));
        room_.clients.close(*client);
        forget(*client, goodbye.reason == CloseReason::leaving, now);
    }
}

void Conversations::forget(const Client& client, bool forGood, Time now) {
    const ConnectionId connection = client.connection;
    room_.roster.disconnect(client, forGood, now);
    room_.desyncs.abandon(connection);
    room_.clients.erase(connection);
}

}  // namespace pawl::server
