// A world's whole state as tables of labelled columns, free of any memory layout. Snapshots store
// it, and desyncs are traced by comparing two.
#pragma once

#include "pawl/definitions.hpp"

namespace pawl {

enum class ColumnType : std::uint8_t { unsignedInteger, signedInteger, real, text, bytes };
constexpr auto namesOf(ColumnType /*tag*/) {
    return nameList("unsigned_integer", "signed_integer", "real", "text", "bytes");
}

/// The column "type" of the table "data". It says how to read "bits": as 0 or 1, as two's
/// complement, as a double, or as an id with its player in the high half.
enum class DatumType : std::uint8_t { boolean, integer, real, text, id };
constexpr auto namesOf(DatumType /*tag*/) {
    return nameList("boolean", "integer", "real", "text", "id");
}

/// A row of that table as a value. An unknown type gives none.
Datum readDatum(std::string_view key, DatumType type, std::uint64_t bits, std::string_view text);

/// One field of every row.
struct Column {
    /// Stable for good. A column that an image lacks takes its default.
    std::uint32_t id = 0;
    /// Such as "velocity.x". For people: loading goes by id.
    std::string name{};
    ColumnType type = ColumnType::unsignedInteger;
    /// The bytes of one value. Numbers are little-endian; text is padded with zeros.
    std::uint32_t width = 0;
    Bytes values{};
};

struct TableImage {
    std::uint32_t id = 0;
    std::string name{};
    /// Each row's place in the table, ascending. Rows of two images correspond by slot.
    std::vector<std::uint32_t> slots{};
    std::vector<Column> columns{};
    /// Only in a labelled image. What each row describes: a name, else such as "body 0:12".
    std::vector<std::string> labels{};
    /// Only in a labelled image. The body, joint, part or link that each row belongs to, if any.
    std::vector<Id> entities{};
};

struct StateImage {
    /// The simulation revision that made it.
    std::uint32_t revision = simulationRevision;
    std::vector<TableImage> tables{};
};

}  // namespace pawl
