// A room's side of the conversation with each client.
#include "core/replica_status.hpp"
#include "core/room.hpp"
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

}  // namespace

Client* Room::find(ConnectionId connection) {
    const auto found = context_.clients.find(connection);
    return found == context_.clients.end() ? nullptr : &found->second;
}

void Room::admit(ConnectionId connection, const wire::Hello& hello, const Identity& identity,
                 Time now) {
    if (dozing()) wake(now);
    if (context_.clients.empty()) nextHeartbeat_ = now + heartbeatInterval;
    Client& client = context_.clients[connection];
    client.connection = connection;
    client.label = labelOf(connection, identity);
    client.session = hello.session;
    client.build = hello.platform.empty() ? hello.build : hello.build + ", " + hello.platform;
    client.identity = identity;
    client.feed = hello.feed;
    client.replica.compresses = hello.compressedTicks;
    client.lastHeard = now;
    client.active = hello.feed != wire::Feed::replica;

    guard(now, [&] {
        if (failure_) {
            context_.dismiss(client, CloseReason::roomFailed, "the room has failed");
        } else if (closing_) {
            context_.dismiss(client, *closing_, "the room is closing");
        } else {
            welcome(client, hello);
            flush(client, now);
        }
    });
}

void Room::welcome(Client& client, const wire::Hello& hello) {
    const RoomLimits& limits = context_.limits;
    for (auto& [connection, other] : context_.clients) {
        if (&other != &client && !client.session.empty() && other.session == client.session &&
            other.identity.player == client.identity.player) {
            context_.dismiss(other, CloseReason::replaced, "this client has connected again");
        }
    }
    const Role role = client.identity.role;
    wire::Welcome message{.protocol = wire::protocolVersion,
                          .revision = simulationRevision,
                          .build = protocol::buildDescription(),
                          .room = context_.name,
                          .role = role,
                          .team = client.identity.team,
                          .tick = context_.published,
                          .tickRate = clock_.tickRate(),
                          .pacing = settings_.pacing,
                          .timeoutMillis = limits.silenceMillis,
                          .guestGraceMillis = limits.guestGraceMillis,
                          .maxTicksAhead = limits.ticksAhead,
                          .maxPendingCommands = limits.pendingCommands,
                          .commandsPerSecond = role == Role::admin ? 0 : limits.commandsPerSecond};
    try {
        std::size_t staying = 0;
        for (const auto& [connection, other] : context_.clients) {
            if (!other.dismissal && !takesPlayerOf(client, other)) ++staying;
        }
        if (staying > limits.clients) {
            throw Error(ErrorCode::limit,
                        "the room has its limit of " + std::to_string(limits.clients) + " clients");
        }
        if (client.feed == wire::Feed::viewer) ViewerFeed::setView(client, hello.view);
        if (role != Role::spectator) roster_.connect(client, message);
    } catch (const Error& error) {
        const bool full = error.code() == ErrorCode::limit;
        const CloseReason reason = full ? CloseReason::full : CloseReason::malformed;
        context_.host.noteRefusedClient(reason);
        context_.dismiss(client, reason, error.what());
        return;
    }
    ++context_.counters.joins;
    if (client.feed == wire::Feed::replica) message.resumed = replicas_.start(client, hello.resume);
    if (client.feed == wire::Feed::viewer) viewers_.loadNewViewers();
    context_.send(client, std::move(message));
    context_.send(client, status());
    context_.log(LogLevel::info, client.label + " joined (role " + std::string(nameOf(role)) +
                                     ", feed " + std::string(nameOf(client.feed)) + ")");
}

void Room::receive(ConnectionId connection, protocol::ByteView frame, Time now) {
    Client* client = find(connection);
    if (!client || closing_) return;
    client->lastHeard = now;
    guard(now, [&] {
        try {
            handle(*client, frame, now);
        } catch (const Error& error) {
            context_.dismiss(*client, CloseReason::malformed, error.what());
        }
        if (!client->replies.empty()) flush(*client, now);
    });
}

void Room::handle(Client& client, protocol::ByteView frame, Time now) {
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
    } else if (!client.messages.take(now)) {
        context_.dismiss(client, CloseReason::tooFast, "too many messages a second");
    } else if (const auto* ping = std::get_if<wire::Ping>(&message)) {
        answerPing(client, *ping, now);
    } else if (const auto* input = std::get_if<wire::InputDone>(&message)) {
        roster_.noteInput(client, input->tick);
    } else if (const auto* report = std::get_if<wire::HashReport>(&message)) {
        client.reachedTick = report->tick;
        if (client.feed == wire::Feed::replica) desyncs_.check(client, *report, now);
    } else if (const auto* chunk = std::get_if<wire::SnapshotChunk>(&message)) {
        desyncs_.receive(client, *chunk);
    } else if (const auto* view = std::get_if<wire::View>(&message)) {
        ViewerFeed::setView(client, *view);
    } else if (std::holds_alternative<wire::Goodbye>(message)) {
        context_.dismiss(client, CloseReason::leaving, "goodbye");
    } else {
        throw Error(ErrorCode::invalid, "a Hello may come only once, as the first message");
    }
}

void Room::submitFrom(Client& client, wire::Submit submit, const Outcome& refusal, Time now) {
    if (client.identity.role != Role::spectator) {
        roster_.submit(client, std::move(submit), refusal, now);
    } else if (client.messages.take(now)) {
        const Outcome forbidden{ErrorCode::forbidden, "a spectator cannot send commands"};
        context_.countAnswer(forbidden);
        client.replies.push_back({0, {submit.sequence, context_.published, forbidden}});
    } else {
        context_.dismiss(client, CloseReason::tooFast, "too many messages a second");
    }
}

void Room::answerPing(const Client& client, const wire::Ping& ping, Time now) {
    wire::Pong pong{ping.sentMicros, context_.history.last()};
    if (runsByClock() && nextTick() && clock_.due() > now) {
        const auto left = std::chrono::ceil<std::chrono::microseconds>(clock_.due() - now);
        pong.closesInMicros = static_cast<std::uint32_t>(left.count());
    }
    context_.send(client, pong);
}

void Room::drained(ConnectionId connection, Time now) {
    Client* client = find(connection);
    if (client && client->feed != wire::Feed::none) guard(now, [&] { flush(*client, now); });
}

void Room::flush(Client& client, Time now) {
    if (client.dismissal) return;
    if (client.feed == wire::Feed::replica) replicas_.flush(client, now);
    if (client.feed == wire::Feed::viewer) {
        // By the clock, a new view waits for its turn; without it, no tick may ever come.
        ViewerStream& stream = client.viewer;
        if (stream.viewChanged && !stream.posesDue && !runsByClock()) {
            stream.posesDue = stream.posesOnRequest.take(now);
        }
        viewers_.flush(client);
    }

    wire::Replies ready;
    for (; !client.replies.empty() && client.replies.front().tick <= context_.published;
         client.replies.pop_front()) {
        ready.replies.push_back(std::move(client.replies.front().item));
    }
    if (!ready.replies.empty()) context_.send(client, std::move(ready));
    // Retries can pile up behind a tick that the disk is holding back.
    if (client.replies.size() > std::size_t{256} * context_.limits.pendingCommands) {
        context_.dismiss(client, CloseReason::tooFast, "too many replies are waiting");
    }
}

void Room::heartbeat(Time now) {
    nextHeartbeat_ = now + heartbeatInterval;
    if (context_.clients.empty()) return;
    const RoomLimits& limits = context_.limits;
    const Frame frame = makeFrame(status());
    Frame withReplicas;
    for (auto& [connection, client] : context_.clients) {
        // A viewer's last poses may be larger than the queue, and no more are made till they go.
        const std::size_t allowed = limits.queueBytes + client.viewer.largestFrameBytes;
        if (now - client.lastHeard > std::chrono::milliseconds(limits.silenceMillis)) {
            context_.dismiss(client, CloseReason::timeout,
                             "nothing was heard for " + std::to_string(limits.silenceMillis) +
                                 " ms; send a Ping every second");
        } else if (context_.host.backlogBytes(connection) > allowed + sendWindowBytes) {
            context_.dismiss(client, CloseReason::tooSlow, "this client has stopped reading");
        } else if (!client.dismissal) {
            const bool wanted = client.viewer.view.replicas;
            if (wanted && !withReplicas) withReplicas = listReplicas(status(), context_);
            context_.host.send(connection, wanted ? withReplicas : frame);
        }
    }
    desyncs_.expire(now);
    measureBacklog();
}

void Room::disconnected(ConnectionId connection, Time now, const std::string& malformed) {
    Client* client = find(connection);
    if (!client) return;
    guard(now, [&] {
        if (!malformed.empty()) {
            context_.dismiss(*client, CloseReason::malformed, malformed);
            return;
        }
        context_.log(LogLevel::info, client->label + " disconnected");
        forget(*client, false, now);
    });
}

void Room::closeDismissed(Time now) {
    for (const ConnectionId connection : std::exchange(context_.dismissed, {})) {
        Client* client = find(connection);
        if (!client || !client->dismissal) continue;
        wire::Goodbye& goodbye = *client->dismissal;
        goodbye.tick = context_.published;
        if (goodbye.reason == CloseReason::moved) goodbye.address = movedTo_;
        if (isDrop(goodbye.reason)) {
            ++context_.counters.droppedClients;
            context_.host.noteDroppedClient(goodbye.reason);
        }
        context_.log(isDrop(goodbye.reason) ? LogLevel::warning : LogLevel::info,
                     client->label + " left (" + std::string(nameOf(goodbye.reason)) +
                         "): " + goodbye.message);
        context_.send(*client, goodbye);
        context_.host.close(connection);
        forget(*client, goodbye.reason == CloseReason::leaving, now);
    }
}

void Room::forget(const Client& client, bool forGood, Time now) {
    const ConnectionId connection = client.connection;
    roster_.disconnect(client, forGood, now);
    desyncs_.abandon(connection);
    context_.clients.erase(connection);
}

}  // namespace pawl::server
