#include <algorithm>

#include "codec/bytes.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "snapshot/compare_data.hpp"

namespace pawl::protocol {
namespace {

template <class Item>
const Item* findById(const std::vector<Item>& items, std::uint32_t id) {
    const auto found =
        std::find_if(items.begin(), items.end(), [id](const Item& item) { return item.id == id; });
    return found == items.end() ? nullptr : &*found;
}

ByteView cell(const Column& column, std::size_t row) {
    return ByteView(column.values).subspan(row * column.width, column.width);
}

FieldValue valueOf(const Column& column, std::size_t row) {
    ByteView bytes = cell(column, row);
    if (column.type == ColumnType::text || column.type == ColumnType::bytes) {
        while (!bytes.empty() && bytes.back() == 0) {
            bytes = bytes.first(bytes.size() - 1);
        }
        std::string hex = "0x";
        for (const std::uint8_t byte : bytes) {
            hex += hashText(byte).substr(14);
        }
        return {column.type == ColumnType::text ? toJson(asText(bytes)) : toJson(hex), hex};
    }
    const std::uint64_t bits = loadUnsigned(bytes.data(), bytes.size());
    const std::string hex = "0x" + hashText(bits).substr(16 - 2 * bytes.size());
    if (column.type == ColumnType::real) {
        return {toJson(loadReal(bytes.data(), bytes.size())), hex};
    }
    const bool isSigned = column.type == ColumnType::signedInteger;
    return {isSigned ? toJson(loadSigned(bytes.data(), bytes.size())) : toJson(bits), hex};
}

/// Walks the rows of one table of two images in step.
class TableComparison {
public:
    TableComparison(const TableImage& a, const TableImage& b) : a_(&a), b_(&b) {
        for (const Column& column : a.columns) {
            if (const Column* other = findById(b.columns, column.id)) {
                shared_.emplace_back(&column, other);
            }
        }
    }

    void run(std::vector<Difference>& found, std::size_t limit) {
        if (found.size() >= limit) {
            return;
        }
        if (const auto named = compareGameData(*a_, *b_, limit - found.size()); !named.empty()) {
            found.insert(found.end(), named.begin(), named.end());
            return;
        }
        while (found.size() < limit && (rowA_ < a_->slots.size() || rowB_ < b_->slots.size())) {
            const bool inA = slot(*a_, rowA_) <= slot(*b_, rowB_);
            const bool inB = slot(*b_, rowB_) <= slot(*a_, rowA_);
            if (inA && inB) {
                compareRow(found);
            } else {
                found.push_back(about("exists", inA, inB));
                found.back().a.json = toJson(inA);
                found.back().b.json = toJson(inB);
            }
            rowA_ += inA ? 1 : 0;
            rowB_ += inB ? 1 : 0;
        }
    }

private:
    static std::uint64_t slot(const TableImage& table, std::size_t row) {
        return row < table.slots.size() ? table.slots[row] : ~std::uint64_t{0};
    }

    [[nodiscard]] Difference about(const std::string& field, bool inA, bool inB) const {
        const bool useA = inA && (!inB || !a_->labels.empty());
        const TableImage& table = useA ? *a_ : *b_;
        const std::size_t row = useA ? rowA_ : rowB_;
        return {table.name,
                table.labels.empty() ? table.name + " row " + std::to_string(table.slots[row])
                                     : table.labels[row],
                table.entities.empty() ? Id{} : table.entities[row], field};
    }

    void compareRow(std::vector<Difference>& found) const {
        for (const auto& [columnA, columnB] : shared_) {
            const ByteView a = cell(*columnA, rowA_);
            const ByteView b = cell(*columnB, rowB_);
            if (!std::equal(a.begin(), a.end(), b.begin(), b.end())) {
                found.push_back(about(columnA->name, true, true));
                found.back().a = valueOf(*columnA, rowA_);
                found.back().b = valueOf(*columnB, rowB_);
            }
        }
    }

    const TableImage* a_;
    const TableImage* b_;
    std::vector<std::pair<const Column*, const Column*>> shared_;
    std::size_t rowA_ = 0;
    std::size_t rowB_ = 0;
};

std::string describe(const FieldValue& value) {
    return value.bits.empty() ? value.json : value.json + " (" + value.bits + ")";
}

}  // namespace

std::vector<Difference> compareImages(const StateImage& a, const StateImage& b, std::size_t limit) {
    const TableImage empty;
    std::vector<Difference> found;
    for (const TableImage& table : a.tables) {
        const TableImage* other = findById(b.tables, table.id);
        TableComparison(table, other != nullptr ? *other : empty).run(found, limit);
    }
    for (const TableImage& table : b.tables) {
        if (findById(a.tables, table.id) == nullptr) {
            TableComparison(empty, table).run(found, limit);
        }
    }
    found.resize(std::min(found.size(), limit));
    return found;
}

std::string describe(const Difference& difference) {
    // Names in an image from a replica are that replica's text.
    const std::string field = quote(difference.field);
    return quote(difference.entity) + " " + field.substr(1, field.size() - 2) + ": " +
           describe(difference.a) + " against " + describe(difference.b);
}

void flipBit(StateImage& image, std::string_view label, std::string_view field, unsigned bit) {
    for (TableImage& table : image.tables) {
        const auto row = std::find(table.labels.begin(), table.labels.end(), label);
        for (Column& column : table.columns) {
            if (row != table.labels.end() && column.name == field && bit / 8 < column.width) {
                column.values[(row - table.labels.begin()) * column.width + bit / 8] ^=
                    static_cast<std::uint8_t>(1U << (bit % 8));
                return;
            }
        }
    }
    throw Error(ErrorCode::notFound, "nothing named " + quote(label) + " has a field " +
                                         quote(field) + " with a bit " + std::to_string(bit));
}

}  // namespace pawl::protocol
