// What a session does with each message from the server.
#include <algorithm>

#include "session.hpp"

namespace pawl::client {
namespace {

ErrorCode codeFor(wire::CloseReason reason) {
    switch (reason) {
        case wire::CloseReason::version:
            return ErrorCode::version;
        case wire::CloseReason::malformed:
            return ErrorCode::invalid;
        case wire::CloseReason::unauthorized:
        case wire::CloseReason::refused:
        case wire::CloseReason::kicked:
        case wire::CloseReason::banned:
            return ErrorCode::forbidden;
        case wire::CloseReason::noSuchRoom:
            return ErrorCode::notFound;
        case wire::CloseReason::desync:
            return ErrorCode::corrupt;
        case wire::CloseReason::finished:
            return ErrorCode::none;
        default:
            return ErrorCode::io;
    }
}

}  // namespace

template <class Message>
void Core::Session::passOn(Message& message) {
    if constexpr (requires { viewer_.receive(std::move(message)); }) {
        if (options_.feed != wire::Feed::viewer) return;
        viewer_.receive(std::move(message));
        status_.roomTick = std::max(status_.roomTick, viewer_.tick());
    } else if (isReplica()) {
        replica_.receive(message);
        caughtUp_ = caughtUp_ && !replica_.loading();
        behindSince_ = tickInHand();
    }
}

void Core::Session::readMessages() {
    out_.busy = false;
    for (ticksThisPoll_ = 0; dialer_.inUse() && !out_.busy && readMessage();) {
        const TickResult* result = std::exchange(verified_, nullptr);
        if (result != nullptr && options_.onTick) options_.onTick(*replica_.confirmed(), *result);
        out_.busy = ticksThisPoll_ >= options_.maxTicksPerPoll &&
                    (frames_.bufferedBytes() > 0 || !unpacked_.empty());
    }
}

void Core::Session::dispatch(wire::ServerMessage& message) {
    std::visit(
        [this](auto& each) {
            if constexpr (requires { this->handle(std::move(each)); }) {
                this->handle(std::move(each));
            } else {
                this->passOn(each);
            }
        },
        message);
}

bool Core::Session::readMessage() {
    try {
        if (!unpacked_.empty()) {
            wire::ServerMessage message = std::move(unpacked_.front());
            unpacked_.pop_front();
            dispatch(message);
            return true;
        }
        const auto frame = frames_.next();
        if (!frame) return false;
        dialer_.heard(now_);
        auto message = wire::decodeFromLaterServer(*frame);
        if (!message) return true;
        const bool welcome = std::holds_alternative<wire::Welcome>(*message);
        if (welcome == connected() && !std::holds_alternative<wire::Goodbye>(*message)) {
            throw Error(ErrorCode::corrupt, "its welcome is not the first message, or the only");
        }
        dispatch(*message);
    } catch (const Error& error) {
        const std::string complaint =
            (connected() ? "cannot follow the server: "
                         : "the answer is not a Pawl server's (check the port, and TLS): ") +
            std::string(error.what());
        send(out_, wire::Goodbye{wire::CloseReason::malformed, complaint.substr(0, 1024)});
        disconnect({{}, ErrorCode::io, complaint, false});
    }
    return true;
}

void Core::Session::handle(const wire::Welcome& welcome) {
    if (welcome.protocol != wire::protocolVersion ||
        (isReplica() && welcome.revision != simulationRevision)) {
        const auto versions = [](std::uint32_t protocol, std::uint32_t revision) {
            return "protocol " + std::to_string(protocol) + " and simulation revision " +
                   std::to_string(revision);
        };
        disconnect({wire::CloseReason::version, ErrorCode::version,
                    "the server has " + versions(welcome.protocol, welcome.revision) +
                        ", and this client " + versions(wire::protocolVersion, simulationRevision),
                    false});
        return;
    }
    if (welcome.tickRate == 0) throw Error(ErrorCode::corrupt, "its tick rate is 0");
    if (isReplica()) replica_.welcome(welcome.resumed);
    if (options_.feed == wire::Feed::viewer) viewer_.welcome();
    dialer_.welcomed(Micros{welcome.timeoutMillis} * 1000, now_);
    out_.notices.emplace_back(Connected{welcome.player, welcome.resumed});
    outbox_.welcome(welcome, out_.notices);
    held_.welcome();
    pacer_.restart(welcome.tickRate, welcome.pacing, true);

    status_.player = welcome.player;
    status_.role = welcome.role;
    status_.tickRate = welcome.tickRate;
    status_.pacing = welcome.pacing;
    status_.roomState = wire::RoomState::running;
    status_.roomTick = welcome.tick;
    behindSince_ = tickInHand();
    caughtUp_ = false;
    inputOpenSent_ = 0;
    if (options_.finishInputOnPoll) inputOpen_ = 0;
}

void Core::Session::handle(const wire::Goodbye& goodbye) {
    disconnect({goodbye.reason, codeFor(goodbye.reason), goodbye.message, goodbye.retry,
                goodbye.reason == wire::CloseReason::moved ? goodbye.address : "", goodbye.result});
}

void Core::Session::handle(const wire::Replies& replies) {
    for (const wire::Reply& reply : replies.replies) outbox_.reply(reply, out_.notices);
}

void Core::Session::handle(const wire::CompressedTick& compressed) {
    handle(wire::decompressTick(compressed));
}

void Core::Session::handle(const wire::PackedUpdate& packed) {
    for (wire::ServerMessage& message : wire::unpack(packed, recentInputs_)) {
        unpacked_.push_back(std::move(message));
    }
    const auto isIdleTick = [](const wire::ServerMessage& message) {
        const auto* update = std::get_if<wire::TickUpdate>(&message);
        return update != nullptr && update->commands.empty();
    };
    idleBatches_ =
        unpacked_.size() > 1 && std::all_of(unpacked_.begin(), unpacked_.end(), isIdleTick);
}

void Core::Session::handle(const wire::TickUpdate& update) {
    if (!isReplica()) return;
    status_.roomTick = std::max(status_.roomTick, update.tick);
    const bool worthDrawing = update.tick + PoseHistory::maxFrames > status_.roomTick;
    const TickResult* result = replica_.receive(update, worthDrawing);
    if (result == nullptr) return;
    ++ticksThisPoll_;
    // Prediction runs on through ticks that waited for their batch, so they must not delay input.
    const bool waited = update.commands.empty() && !unpacked_.empty() &&
                        std::holds_alternative<wire::TickUpdate>(unpacked_.front());
    if (!waited || !options_.prediction) pacer_.sawTick(update.tick, now_);
    outbox_.sawTick(update, result->outcomes);
    if (replica_.isNew()) verified_ = result;
}

void Core::Session::handle(const wire::Status& status) {
    if (status.state != status_.roomState) {
        pacer_.restart(status_.tickRate, status_.pacing, status.state == wire::RoomState::running);
    }
    status_.roomState = status.state;
    status_.roomMessage = status.message;
    status_.roomTick = std::max(status_.roomTick, status.tick);
    status_.durableTick = status.durableTick;
}

void Core::Session::handle(const wire::Pong& pong) {
    status_.roomTick = std::max(status_.roomTick, pong.tick);
    pacer_.pong(pong, now_);
}

void Core::Session::handle(wire::Poses frame) {
    if (options_.feed != wire::Feed::viewer) return;
    pacer_.sawTick(frame.tick, now_);
    status_.roomTick = std::max(status_.roomTick, frame.tick);
    viewer_.receive(std::move(frame));
}

}  // namespace pawl::client
