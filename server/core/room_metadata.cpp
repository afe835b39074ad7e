#include "core/room_metadata.hpp"

#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/journal.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

[[noreturn]] void refuseMetadata(const protocol::Storage& journal, const Error& error) {
    throw Error(error.code(), journal.pathOf("") + ": the room's own data in the last segment " +
                                  "cannot be read: " + error.what());
}

RoomMetadata decodeMetadata(const Bytes& bytes, const protocol::Storage& journal) {
    // A journal that `pawl run` wrote has none.
    if (bytes.empty()) return {};
    try {
        // Rules may have issued a command that the world will refuse for its size.
        return protocol::decode<RoomMetadata>(bytes, {protocol::maxEncodedBytes, false});
    } catch (const Error& error) {
        refuseMetadata(journal, error);
    }
}

void update(RoomMetadata& metadata, RoomMetadata ofTick) {
    metadata.settings = ofTick.settings;
    metadata.issued = std::move(ofTick.issued);
    if (ofTick.match) metadata.match = std::move(ofTick.match);
    metadata.passes.insert(metadata.passes.end(), ofTick.passes.begin(), ofTick.passes.end());
}

}  // namespace

RoomSettings checked(const RoomSettings& settings) {
    // The JSON reader is what knows the fields' ranges.
    return protocol::readJson<RoomSettings>(protocol::toJson(settings), "room settings");
}

RoomMetadata readMetadata(const protocol::Storage& journal) {
    protocol::JournalReader reader(journal);
    reader.seek(~Tick{0});
    RoomMetadata latest;
    while (auto entry = reader.next()) {
        if (const auto* keyframe = std::get_if<protocol::Keyframe>(&*entry)) {
            latest = decodeMetadata(keyframe->metadata, journal);
        } else if (const auto& bytes = std::get<protocol::TickRecord>(*entry).metadata) {
            update(latest, decodeMetadata(*bytes, journal));
        }
    }
    try {
        latest.settings = checked(latest.settings);
    } catch (const Error& error) {
        refuseMetadata(journal, error);
    }
    return latest;
}

}  // namespace pawl::server
