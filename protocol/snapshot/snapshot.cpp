#include "pawl/protocol/snapshot.hpp"

#include <algorithm>

#include "codec/bytes.hpp"
#include "codec/compression.hpp"
#include "journal/record.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "snapshot/packed_image.hpp"

namespace pawl::protocol {
namespace {

constexpr std::size_t slotBytes = sizeof(std::uint32_t);

[[noreturn]] void damaged(const std::string& cause) {
    throw Error(ErrorCode::corrupt, "the snapshot is damaged: " + cause);
}

// Neighbouring rows mostly agree in their high bytes, so each byte of a number gets a plane of its
// own, where zstd finds the runs. Ids and indices mostly count up, so integers go as differences.
template <class Word>
void toPlanes(const std::uint8_t* values, std::uint8_t* planes, std::size_t rows, bool delta) {
    Word previous = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        const auto value = load<Word>(values + row * sizeof(Word));
        const auto stored = static_cast<Word>(value - previous);
        previous = delta ? value : Word{0};
        for (std::size_t byte = 0; byte < sizeof(Word); ++byte) {
            planes[byte * rows + row] = static_cast<std::uint8_t>(stored >> (8 * byte));
        }
    }
}

template <class Word>
void fromPlanes(const std::uint8_t* planes, std::uint8_t* values, std::size_t rows, bool delta) {
    Word previous = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        std::uint64_t stored = 0;
        for (std::size_t byte = 0; byte < sizeof(Word); ++byte) {
            stored |= std::uint64_t{planes[byte * rows + row]} << (8 * byte);
        }
        const auto value = static_cast<Word>(stored + previous);
        previous = delta ? value : Word{0};
        store(values + row * sizeof(Word), value);
    }
}

enum class Direction : std::uint8_t { pack, unpack };

template <class Word>
Bytes rearrangeWords(const Bytes& from, bool delta, Direction direction) {
    Bytes to(from.size());
    const auto convert = direction == Direction::pack ? toPlanes<Word> : fromPlanes<Word>;
    convert(from.data(), to.data(), from.size() / sizeof(Word), delta);
    return to;
}

Bytes rearrange(Bytes values, ColumnType type, std::size_t width, Direction direction) {
    if (type == ColumnType::text || type == ColumnType::bytes) {
        return values;
    }
    const bool delta = type != ColumnType::real;
    switch (width) {
        case 2:
            return rearrangeWords<std::uint16_t>(values, delta, direction);
        case 4:
            return rearrangeWords<std::uint32_t>(values, delta, direction);
        case 8:
            return rearrangeWords<std::uint64_t>(values, delta, direction);
        default:
            return values;
    }
}

PackedTable pack(TableImage table) {
    const auto* slots = reinterpret_cast<const std::uint8_t*>(table.slots.data());
    PackedTable packed{table.id,
                       std::move(table.name),
                       rearrange({slots, slots + table.slots.size() * slotBytes},
                                 ColumnType::unsignedInteger, slotBytes, Direction::pack),
                       {},
                       std::move(table.labels),
                       std::move(table.entities)};
    for (Column& column : table.columns) {
        packed.columns.push_back(
            {column.id, std::move(column.name), column.type, column.width,
             rearrange(std::move(column.values), column.type, column.width, Direction::pack)});
    }
    return packed;
}

bool isPossibleWidth(ColumnType type, std::uint32_t width) {
    if (type == ColumnType::text || type == ColumnType::bytes) {
        return width > 0;
    }
    return width == 4 || width == 8 || (type != ColumnType::real && (width == 1 || width == 2));
}

TableImage unpack(PackedTable packed) {
    const std::size_t rows = packed.slots.size() / slotBytes;
    const auto fits = [rows](const auto& list) { return list.empty() || list.size() == rows; };
    if (packed.slots.size() % slotBytes != 0 || !fits(packed.labels) || !fits(packed.entities)) {
        damaged("the parts of table " + quote(packed.name) + " differ in length");
    }
    TableImage table{packed.id, std::move(packed.name),   std::vector<std::uint32_t>(rows),
                     {},        std::move(packed.labels), std::move(packed.entities)};
    fromPlanes<std::uint32_t>(packed.slots.data(),
                              reinterpret_cast<std::uint8_t*>(table.slots.data()), rows, true);
    if (std::adjacent_find(table.slots.begin(), table.slots.end(), std::greater_equal<>()) !=
        table.slots.end()) {
        damaged("the rows of table " + quote(table.name) + " are out of order");
    }
    for (PackedColumn& column : packed.columns) {
        if (!isPossibleWidth(column.type, column.width) ||
            column.values.size() != std::uint64_t{rows} * column.width) {
            damaged("column " + quote(column.name) + " of table " + quote(table.name) +
                    " has the wrong size");
        }
        table.columns.push_back(
            {column.id, std::move(column.name), column.type, column.width,
             rearrange(std::move(column.values), column.type, column.width, Direction::unpack)});
    }
    return table;
}

}  // namespace

Bytes encodeSnapshot(StateImage image) {
    PackedImage packed{image.revision};
    for (TableImage& table : image.tables) {
        packed.tables.push_back(pack(std::move(table)));
    }
    return wrapRecord(RecordKind::snapshot, compress(encode(packed)));
}

StateImage decodeSnapshot(ByteView bytes, std::size_t maxBytes) {
    auto packed = decode<PackedImage>(
        decompress(unwrapFile(bytes, RecordKind::snapshot, "snapshot"), maxBytes, "the snapshot"),
        {.maxMemoryBytes = maxBytes});
    StateImage image{packed.revision};
    for (PackedTable& table : packed.tables) {
        image.tables.push_back(unpack(std::move(table)));
    }
    return image;
}

}  // namespace pawl::protocol
