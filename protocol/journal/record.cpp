#include "journal/record.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "codec/bytes.hpp"
#include "pawl/protocol/snapshot.hpp"

namespace pawl::protocol {
namespace {

constexpr std::size_t versionOffset = 4;
constexpr std::size_t sizeOffset = 8;
constexpr std::size_t checkOffset = 12;

std::uint32_t headerCheck(const std::uint8_t* header) {
    return static_cast<std::uint32_t>(XXH3_64bits(header, checkOffset));
}

/// A kind that has not changed keeps its format, so that earlier builds go on reading it. A
/// keyframe has that of the ticks after it, so that they refuse a segment from its first byte.
std::uint16_t formatOf(RecordKind kind) {
    return kind == RecordKind::keyframe || kind == RecordKind::packedTick ? 2 : 1;
}

}  // namespace

const char* explain(RecordStatus status) {
    switch (status) {
        case RecordStatus::cutShort:
            return "the file ends in the middle of a record";
        case RecordStatus::badHeader:
            return "a record's header is wrong";
        case RecordStatus::badChecksum:
            return "a record's checksum is wrong";
        case RecordStatus::whole:
            break;
    }
    return "the record is whole";
}

Bytes wrapRecord(RecordKind kind, ByteView payload) {
    const std::size_t checked = recordHeaderBytes + payload.size();
    Bytes record(checked + recordChecksumBytes);
    std::copy(recordMagic.begin(), recordMagic.end(), record.begin());
    store(&record[versionOffset], formatOf(kind));
    store(&record[recordKindOffset], kind);
    store(&record[sizeOffset], static_cast<std::uint32_t>(payload.size()));
    store(&record[checkOffset], headerCheck(record.data()));
    std::copy(payload.begin(), payload.end(), record.begin() + recordHeaderBytes);
    store<std::uint64_t>(&record[checked], XXH3_64bits(record.data(), checked));
    return record;
}

Record scanRecord(ByteView bytes) {
    if (bytes.size() < recordHeaderBytes) {
        return {RecordStatus::cutShort};
    }
    if (!std::equal(recordMagic.begin(), recordMagic.end(), bytes.begin()) ||
        load<std::uint32_t>(&bytes[checkOffset]) != headerCheck(bytes.data())) {
        return {RecordStatus::badHeader};
    }
    const auto payloadBytes = load<std::uint32_t>(&bytes[sizeOffset]);
    if (bytes.size() < std::uint64_t{payloadBytes} + recordHeaderBytes + recordChecksumBytes) {
        return {RecordStatus::cutShort};
    }
    const std::size_t checked = recordHeaderBytes + payloadBytes;
    const bool whole = load<std::uint64_t>(&bytes[checked]) == XXH3_64bits(bytes.data(), checked);
    return {whole ? RecordStatus::whole : RecordStatus::badChecksum,
            load<RecordKind>(&bytes[recordKindOffset]), load<std::uint16_t>(&bytes[versionOffset]),
            bytes.subspan(recordHeaderBytes, payloadBytes), checked + recordChecksumBytes};
}

std::size_t findRecord(ByteView bytes, std::size_t from) {
    while (from < bytes.size()) {
        const Record record = scanRecord(bytes.subspan(from));
        if (record.status == RecordStatus::whole) {
            return from;
        }
        // Trust a valid header's size: searching its payload could find a false record.
        if (record.status == RecordStatus::cutShort) {
            break;
        }
        from += std::max<std::size_t>(record.size, 1);
    }
    return bytes.size();
}

void requireKnownVersion(const Record& record) {
    if (record.version > fileFormatVersion) {
        throw Error(ErrorCode::version, "it has file format " + std::to_string(record.version) +
                                            ", and this build reads up to " +
                                            std::to_string(fileFormatVersion) +
                                            "; use a later Pawl");
    }
}

ByteView unwrapFile(ByteView bytes, RecordKind kind, const std::string& noun) {
    const Record record = scanRecord(bytes);
    if (record.status != RecordStatus::whole) {
        throw Error(ErrorCode::corrupt, "the " + noun + " is damaged: " + explain(record.status));
    }
    requireKnownVersion(record);
    if (record.kind != kind) {
        throw Error(ErrorCode::invalid, "this is a Pawl file, but not a " + noun);
    }
    if (record.size != bytes.size()) {
        throw Error(ErrorCode::corrupt, "the " + noun + " is damaged: other bytes follow it");
    }
    return record.payload;
}

}  // namespace pawl::protocol
