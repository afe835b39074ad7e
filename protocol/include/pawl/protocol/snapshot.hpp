// Portable snapshots, and the comparison of two states.
#pragma once

#include "pawl/image.hpp"
#include "pawl/protocol/reflect.hpp"

namespace pawl::protocol {

/// The latest of snapshots, journals and desync bundles. Every earlier version still opens.
inline constexpr std::uint32_t fileFormatVersion = 2;
inline constexpr std::size_t maxImageBytes = std::size_t{1} << 30;

/// Compressed and checksummed; the same on the wire and in a file. Labels are kept, if it has any.
Bytes encodeSnapshot(StateImage image);
/// Throws Error if it is damaged, of a later format, or would unpack to more than `maxBytes`.
/// What the values mean is checked by World's constructor.
StateImage decodeSnapshot(ByteView bytes, std::size_t maxBytes = maxImageBytes);

/// One side of a difference.
struct FieldValue {
    /// As JSON.
    std::string json = "null";
    /// In hexadecimal, such as "0x3f800000".
    std::string bits{};
};

struct Difference {
    std::string table{};
    /// The row's label, such as "crate".
    std::string entity{};
    /// The body, joint, part or link that the row belongs to, if any.
    Id id{};
    /// Such as "velocity.x" or "data.health", or "exists" for a row that only one side has.
    std::string field{};
    FieldValue a{};
    FieldValue b{};
};

/// The first `limit` differences by table, row and column. One labelled side is enough for names.
/// A column that only one side has, as between revisions, is passed over.
std::vector<Difference> compareImages(const StateImage& a, const StateImage& b,
                                      std::size_t limit = 100);
/// One line for a log: `"crate" velocity.x: 1 (0x3f800000) against 1.0000001192092896 (...)`.
std::string describe(const Difference& difference);

/// Flips a bit of one field in a labelled image, to test desync handling. Throws Error if no row
/// with that label has that field.
void flipBit(StateImage& image, std::string_view label, std::string_view field, unsigned bit = 0);

}  // namespace pawl::protocol
