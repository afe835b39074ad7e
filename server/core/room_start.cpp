#include "core/room_start.hpp"

namespace pawl::server {

Optional<RoomStart> recoverRoom(protocol::Storage& journal,
                                const std::function<void(const std::string&)>& warn) {
    // First, since recovery trims, and a journal that is refused must be left as it is.
    RoomMetadata metadata = readMetadata(journal);
    auto recovered = protocol::recoverJournal(journal, warn);
    if (!recovered) return std::nullopt;
    return RoomStart{std::move(recovered->world),
                     metadata.settings,
                     std::move(recovered->script),
                     std::move(metadata.issued),
                     metadata.match.value_or(MatchRecord{}),
                     std::move(metadata.passes),
                     true,
                     std::move(recovered->rules),
                     std::move(recovered->events)};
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
