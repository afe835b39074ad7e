#include "core/room_metadata.hpp"

#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/journal.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {

RoomSettings checked(const RoomSettings& settings) {
    // The JSON reader is what knows the fields' ranges.
    return protocol::readJson<RoomSettings>(protocol::toJson(settings), "room settings");
}

RoomMetadata readMetadata(const protocol::Storage& journal) {
    protocol::JournalReader reader(journal);
    reader.seek(~Tick{0});
    Bytes latest;
    while (auto entry = reader.next()) {
        if (auto* keyframe = std::get_if<protocol::Keyframe>(&*entry)) {
            latest = std::move(keyframe->metadata);
        } else if (auto& replacement = std::get<protocol::TickRecord>(*entry).metadata) {
            latest = std::move(*replacement);
        }
    }
    // A journal that `pawl run` wrote has none.
    if (latest.empty()) return {};
    try {
        // Rules may have issued a command that the world will refuse for its size.
        auto metadata = protocol::decode<RoomMetadata>(latest, {protocol::maxEncodedBytes, false});
        metadata.settings = checked(metadata.settings);
        return metadata;
    } catch (const Error& error) {
        throw Error(error.code(), journal.pathOf("") +
                                      ": the room's own data in the last segment " +
                                      "cannot be read: " + error.what());
    }
}

}  // namespace pawl::server
