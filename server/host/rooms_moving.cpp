// A room's move to another server, from this one's side: export, and then either hand over or
// cancel. Until the hand-over nothing of it is on disk, so a crash or silence cancels it too.
#include "host/room_requests.hpp"
#include "host/rooms.hpp"
#include "pawl/protocol/snapshot.hpp"

namespace pawl::server {
namespace {

/// A client must be able to dial it, and it goes into a file and onto the wire.
void checkAddress(const std::string& address) {
    const std::size_t colon = address.rfind(':');
    const std::string host = address.substr(0, colon);
    const std::string port = colon == std::string::npos ? "" : address.substr(colon + 1);
    const bool bracketed = host.size() > 2 && host.starts_with('[') && host.ends_with(']');
    const auto inHost = [&](char each) {
        return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '.' || each == '-' ||
               each == (bracketed ? ':' : '_');
    };
    const bool isPort = !port.empty() && port.size() <= 5 &&
                        port.find_first_not_of("0123456789") == std::string::npos &&
                        std::stoi(port) > 0 && std::stoi(port) <= 0xFFFF;
    if (address.size() > 256 || host.empty() || !isPort ||
        !std::ranges::all_of(bracketed ? host.substr(1, host.size() - 2) : host, inHost)) {
        throw Error(ErrorCode::invalid, "clients cannot be sent to " + protocol::quote(address) +
                                            ": write HOST:PORT, with an IPv6 host in [ ]");
    }
}

}  // namespace

Bytes Rooms::exportRoom(const std::string& name, Time patience) {
    const std::shared_ptr<RoomRunner> found = runner(name);
    std::future<RoomExport> answer;
    {
        const std::scoped_lock changing(changing_);
        if (isExported(name)) throw Error(ErrorCode::misuse, "the room is already being moved");
        if (const RoomInfo info = found->info(); info.state == wire::RoomState::diskFailed) {
            throw Error(ErrorCode::io, info.message);
        }
        answer = ask<RoomExport>(*found, [](Room& room, Time now, const auto& give) {
            room.setHeld(true, now);
            room.whenPublished([give, exported = room.exported()] { give(exported); }, now);
        });
        const std::scoped_lock lock(mutex_);
        exports_[name] = steadyNow() + patience;
    }
    RoomExport exported = await(std::move(answer));
    exported.keyframe.snapshot = protocol::encodeSnapshot(exported.world.open().image());
    return protocol::encodeRecord(exported.keyframe);
}

bool Rooms::isExported(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    return exports_.contains(name);
}

void Rooms::cancelExport(const std::string& name) {
    const std::scoped_lock changing(changing_);
    if (movedTo(name)) throw Error(ErrorCode::misuse, "the room has already been handed over");
    await(release(name));
}

std::future<void> Rooms::release(const std::string& name) {
    const std::shared_ptr<RoomRunner> found = runner(name);
    const std::scoped_lock lock(mutex_);
    exports_.erase(name);
    return ask<void>(*found, [](Room& room, Time now, const auto& answer) {
        room.setHeld(false, now);
        answer();
    });
}

void Rooms::expireExports() {
    const auto firstExpired = [this] {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find_if(
            exports_, [now = steadyNow()](const auto& each) { return each.second <= now; });
        return found == exports_.end() ? std::string() : found->first;
    };
    if (firstExpired().empty()) return;
    const std::scoped_lock changing(changing_);
    for (std::string name = firstExpired(); !name.empty(); name = firstExpired()) {
        log_.write(LogLevel::warning, {name, info(name).tick}, "its move was not finished in time");
        release(name);
    }
}

void Rooms::handOver(const std::string& name, const std::string& address, Tick tick) {
    checkAddress(address);
    const std::scoped_lock changing(changing_);
    if (movedTo(name) == address) {
        // Asked again, since the answer was lost or the room was slow to stop.
        if (isExported(name)) end(name, wire::CloseReason::moved, false, address);
        return;
    }
    if (const RoomInfo now = runner(name)->info(); !isExported(name) || now.tick != tick) {
        throw Error(ErrorCode::misuse, "the room is not held at tick " + std::to_string(tick) +
                                           ", so the copy is out of date; export it again");
    }
    // This is the step that decides it: with this file, no restart resumes the room here.
    folder_.noteMove(name, address);
    {
        const std::scoped_lock lock(mutex_);
        exports_[name] = Time::max();
    }
    end(name, wire::CloseReason::moved, false, address);
}

}  // namespace pawl::server
