// Every Pawl file is a run of checksummed records:
//
//   "PAWL"  version:u16  kind:u16  size:u32  header check:u32  payload  checksum:u64
//
// The header has a check of its own, so a damaged size is never mistaken for a file that ends
// early.
#pragma once

#include "pawl/protocol/codec.hpp"

namespace pawl::protocol {

// NOLINTNEXTLINE(performance-enum-size): it is stored in two bytes.
enum class RecordKind : std::uint16_t { none, snapshot, keyframe, tick, bundle, packedTick };

inline constexpr std::size_t recordHeaderBytes = 16;
inline constexpr std::size_t recordChecksumBytes = 8;
inline constexpr std::string_view recordMagic = "PAWL";
inline constexpr std::size_t recordKindOffset = 6;

/// Files may hold a command that the world refused for its size.
inline constexpr DecodeLimits storedLimits{.maxMemoryBytes = maxEncodedBytes,
                                           .checkMaxSize = false};

enum class RecordStatus : std::uint8_t { whole, cutShort, badHeader, badChecksum };
const char* explain(RecordStatus status);

struct Record {
    RecordStatus status = RecordStatus::cutShort;
    RecordKind kind{};
    std::uint16_t version = 0;
    ByteView payload{};
    /// With the header and checksum. Known when the status is `whole` or `badChecksum`.
    std::size_t size = 0;
};

Bytes wrapRecord(RecordKind kind, ByteView payload);
/// The record that `bytes` starts with.
Record scanRecord(ByteView bytes);
/// The offset of the first whole record at or after `from`, or else the size of `bytes`.
std::size_t findRecord(ByteView bytes, std::size_t from);
/// Throws Error if a later build wrote the record.
void requireKnownVersion(const Record& record);
/// The payload of a file that is one record. `noun` names it in the Error.
ByteView unwrapFile(ByteView bytes, RecordKind kind, const std::string& noun);

}  // namespace pawl::protocol
