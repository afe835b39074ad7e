#include "snapshot/compare_data.hpp"

#include <algorithm>
#include <map>

#include "codec/bytes.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::protocol {
namespace {

/// An image may be a faulty replica's, so a column that is missing reads as empty.
class NamedCells {
public:
    NamedCells(const TableImage& table, std::size_t row) : table_(&table), row_(row) {}

    [[nodiscard]] std::string_view text(std::string_view name) const {
        const std::string_view padded = asText(bytes(name));
        return padded.substr(0, padded.find_last_not_of('\0') + 1);
    }
    [[nodiscard]] std::uint64_t number(std::string_view name) const {
        const ByteView cell = bytes(name);
        return cell.size() == 4 || cell.size() == 8 ? loadUnsigned(cell.data(), cell.size()) : 0;
    }

private:
    [[nodiscard]] ByteView bytes(std::string_view name) const {
        const auto& columns = table_->columns;
        const auto column = std::find_if(columns.begin(), columns.end(),
                                         [name](const Column& each) { return each.name == name; });
        if (column == columns.end()) return {};
        return ByteView(column->values).subspan(row_ * column->width, column->width);
    }

    const TableImage* table_;
    std::size_t row_;
};

FieldValue datumValue(const NamedCells& cells) {
    const auto type = static_cast<DatumType>(std::min<std::uint64_t>(cells.number("type"), 255));
    const std::uint64_t bits = cells.number("bits");
    return {JsonWriter().datum(readDatum({}, type, bits, cells.text("text"))).str(),
            type == DatumType::real ? "0x" + hashText(bits) : ""};
}

bool haveSameValues(const TableImage& a, const TableImage& b) {
    return std::equal(a.columns.begin(), a.columns.end(), b.columns.begin(), b.columns.end(),
                      [](const Column& x, const Column& y) { return x.values == y.values; });
}

}  // namespace

std::vector<Difference> compareGameData(const TableImage& a, const TableImage& b,
                                        std::size_t limit) {
    const std::string& name = a.name.empty() ? b.name : a.name;
    const bool isTags = name == "tags";
    if ((!isTags && name != "data") || haveSameValues(a, b)) return {};

    std::map<std::pair<Id, std::string>, Difference> byField;
    std::map<Id, std::string_view> labels;
    const auto gather = [&](const TableImage& table, FieldValue Difference::* side) {
        for (std::size_t row = 0; row < table.slots.size(); ++row) {
            const NamedCells cells(table, row);
            const Id id{static_cast<PlayerId>(cells.number("id.player")),
                        static_cast<std::uint32_t>(cells.number("id.counter"))};
            const std::string field = isTags ? "tag" : "data." + std::string(cells.text("key"));
            byField[{id, field}].*side =
                isTags ? FieldValue{toJson(cells.text("tag"))} : datumValue(cells);
            if (!table.labels.empty()) labels.emplace(id, table.labels[row]);
        }
    };
    gather(a, &Difference::a);
    gather(b, &Difference::b);

    std::vector<Difference> found;
    for (const auto& [place, sides] : byField) {
        if (found.size() == limit) break;
        if (sides.a.json == sides.b.json) continue;
        const auto& [id, field] = place;
        const auto label = labels.find(id);
        found.push_back({name, label == labels.end() ? toString(id) : std::string(label->second),
                         id, field, sides.a, sides.b});
    }
    return found;
}

}  // namespace pawl::protocol
