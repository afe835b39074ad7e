// A room as a file that another server can go on from.
#include "core/room.hpp"

namespace pawl::server {

void Room::setHeld(bool held, Time now) {
    if (held == held_ || failure_ || closing_) return;
    enter(now, [&] {
        if (dozing()) runDueTicks(now);
        held_ = held;
        context_.log(LogLevel::info,
                     held ? "held for a move" : "its move is off, and it goes on here");
    });
}

void Room::refuseIfHeld() const {
    if (held_) throw Error(ErrorCode::misuse, "the room is being moved to another server");
}

RoomExport Room::exported() const {
    protocol::Keyframe keyframe = keyframeHeader();
    // Clients send their own waiting commands again, but nobody would send the host's.
    hostCommands_.addWaitingTo(keyframe.script);
    return {std::move(keyframe), WorldCopy(context_.world)};
}

RoomStart importRoom(Bytes file) {
    protocol::MemoryStorage lastSegment;
    protocol::JournalWriter writer(lastSegment);
    protocol::JournalReader reader(std::move(file), "the journal");
    reader.seek(~Tick{0});
    while (const auto entry = reader.next()) {
        if (const auto* keyframe = std::get_if<protocol::Keyframe>(&*entry)) {
            writer.startSegment(keyframe->tick, protocol::encodeRecord(*keyframe));
        } else {
            writer.append(protocol::encodeRecord(std::get<protocol::TickRecord>(*entry)));
        }
    }
    Optional<RoomStart> start = recoverRoom(lastSegment, [](const std::string& /*warning*/) {});
    if (!start || reader.tornTail()) throw Error(ErrorCode::corrupt, "the journal is cut short");
    return std::move(*start);
}

}  // namespace pawl::server
