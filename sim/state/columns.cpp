#include "state/columns.hpp"

#include <cstring>

#include "state/validate.hpp"

namespace pawl {
namespace {

/// Where one column's value lies in a record.
struct Place {
    /// A byte for each level of nesting, outermost first: the field's id, or the element's index,
    /// plus one.
    std::uint32_t id = 0;
    std::string name;
    ColumnType type = ColumnType::unsignedInteger;
    std::size_t offset = 0;
    std::uint32_t width = 0;
    Range range;
};

class PlaceFinder {
public:
    template <class Record>
    static std::vector<Place> placesIn() {
        const Record sample{};
        PlaceFinder finder(&sample);
        finder.visit(sample, {});
        return std::move(finder.places_);
    }

private:
    explicit PlaceFinder(const void* record) : record_(static_cast<const char*>(record)) {}

    static Place within(const Place& outer, std::size_t index, std::string_view name) {
        Place inner = outer;
        inner.id = outer.id << 8 | static_cast<std::uint32_t>(index + 1);
        if (!inner.name.empty() && !name.empty() && name[0] != '[') inner.name += '.';
        inner.name += name;
        return inner;
    }

    template <class T>
    void add(const T& value, Place place, ColumnType type) {
        place.type = type;
        place.offset = static_cast<std::size_t>(reinterpret_cast<const char*>(&value) - record_);
        place.width = sizeof value;
        places_.push_back(std::move(place));
    }
    template <class T>
    void addChoice(const T& value, Place place, std::size_t choices) {
        place.range = {0, static_cast<double>(choices - 1)};
        add(value, std::move(place), ColumnType::unsignedInteger);
    }
    template <class T>
    void visitPair(const T& first, const T& second, const Place& place, const char* firstName,
                   const char* secondName) {
        visit(first, within(place, 0, firstName));
        visit(second, within(place, 1, secondName));
    }

    template <class T>
    void visit(const Vector2<T>& v, const Place& place) {
        visitPair(v.x, v.y, place, "x", "y");
    }
    void visit(const Rotation& q, const Place& place) {
        visitPair(q.cos, q.sin, place, "cos", "sin");
    }
    void visit(const Id& id, const Place& place) {
        visitPair(id.player, id.counter, place, "player", "counter");
    }
    void visit(const Flag& flag, const Place& place) { addChoice(flag, place, 2); }
    void visit(const bool& flag, const Place& place) { addChoice(flag, place, 2); }
    void visit(const Choice<bool>& flag, const Place& place) { addChoice(flag, place, 2); }
    template <class Enum>
    void visit(const Choice<Enum>& choice, const Place& place) {
        addChoice(choice, place, namesOf(Enum{}).size());
    }
    void visit(const Text& text, const Place& place) { add(text, place, ColumnType::text); }
    template <std::size_t Size>
    void visit(const Blob<Size>& blob, const Place& place) {
        add(blob, place, ColumnType::bytes);
    }
    template <class T, std::size_t Size>
    void visit(const std::array<T, Size>& items, const Place& place) {
        for (std::size_t i = 0; i < Size; ++i) {
            visit(items[i], within(place, i, '[' + std::to_string(i) + ']'));
        }
    }
    template <class T>
    void visit(const T& value, const Place& place) {
        if constexpr (HasFields<T>) {
            forEachField<T>([&](const auto& each) {
                Place inner = within(place, each.id, each.flatten ? "" : each.name);
                inner.range = each.range;
                visit(value.*each.member, inner);
            });
        } else if constexpr (std::is_enum_v<T>) {
            addChoice(value, place, namesOf(T{}).size());
        } else if constexpr (std::is_floating_point_v<T>) {
            add(value, place, ColumnType::real);
        } else {
            static_assert(std::is_unsigned_v<T> || std::is_same_v<T, std::int32_t>);
            add(value, place,
                std::is_signed_v<T> ? ColumnType::signedInteger : ColumnType::unsignedInteger);
        }
    }

    const char* record_;
    std::vector<Place> places_;
};

void copyValue(void* to, const void* from, std::size_t width) {
    // A copy of a constant size is one instruction.
    if (width == 4) {
        std::memcpy(to, from, 4);
    } else {
        std::memcpy(to, from, width);
    }
}

void fillColumns(const std::vector<Place>& places, const std::vector<const void*>& records,
                 TableImage& table) {
    for (const Place& place : places) {
        Bytes values(records.size() * place.width);
        for (std::size_t row = 0; row < records.size(); ++row) {
            copyValue(&values[row * place.width],
                      static_cast<const char*>(records[row]) + place.offset, place.width);
        }
        table.columns.push_back({place.id, place.name, place.type, place.width, std::move(values)});
    }
}

template <class T>
double numberAt(const std::uint8_t* bytes, std::size_t width) {
    T value{};
    copyValue(&value, bytes, width);
    return static_cast<double>(value);
}

void checkValue(const Place& place, const std::uint8_t* bytes) {
    if (place.type == ColumnType::bytes) return;
    if (place.type == ColumnType::text) {
        const std::string_view padded(reinterpret_cast<const char*>(bytes), place.width);
        validateText(place.name, padded.substr(0, padded.find_last_not_of('\0') + 1), place.width);
        return;
    }
    double value = numberAt<std::uint64_t>(bytes, place.width);
    if (place.type == ColumnType::signedInteger) value = numberAt<std::int32_t>(bytes, 4);
    if (place.type == ColumnType::real) {
        value = place.width == 4 ? numberAt<float>(bytes, 4) : numberAt<double>(bytes, 8);
    }
    if (!place.range.contains(value)) validateNumber(place.name, value, place.range);
}

[[noreturn]] void reject(std::string_view table, const std::string& complaint,
                         ErrorCode code = ErrorCode::corrupt) {
    throw Error(code, "snapshot table \"" + std::string(table) + "\": " + complaint);
}

void checkSlots(const TableInfo& info, const TableImage& table) {
    for (std::size_t row = 0; row < table.slots.size(); ++row) {
        const bool ascends = row == 0 || table.slots[row] > table.slots[row - 1];
        if (!ascends || table.slots[row] >= info.capacity) {
            reject(info.name, "slot " + std::to_string(table.slots[row]) + " is out of place");
        }
    }
}

void readColumns(const TableInfo& info, const std::vector<Place>& places, const TableImage& table,
                 const std::vector<void*>& records) {
    for (const Column& column : table.columns) {
        const auto place = std::find_if(places.begin(), places.end(),
                                        [&](const Place& each) { return each.id == column.id; });
        if (place == places.end()) {
            reject(info.name, "column " + std::to_string(column.id) + " is from a newer build",
                   ErrorCode::version);
        }
        if (column.type != place->type || column.width != place->width ||
            column.values.size() != records.size() * place->width) {
            reject(info.name, "column \"" + place->name + "\" has the wrong type or size");
        }
        for (std::size_t row = 0; row < records.size(); ++row) {
            const std::uint8_t* value = &column.values[row * place->width];
            try {
                checkValue(*place, value);
            } catch (const Error& flaw) {
                reject(info.name, "slot " + std::to_string(table.slots[row]) + ": " + flaw.what());
            }
            copyValue(static_cast<char*>(records[row]) + place->offset, value, place->width);
        }
    }
}

}  // namespace

StateImage imageOf(const State& state) {
    StateImage image;
    State::forEachTable([&]<class Record>(const TableInfo& info, Table<Record> State::* member) {
        TableImage& table = image.tables.emplace_back();
        table.id = info.id;
        table.name = info.name;
        std::vector<const void*> records;
        (state.*member).slots().forEach([&](Slot slot) {
            table.slots.push_back(slot);
            records.push_back(&(state.*member)[slot]);
        });
        if (!records.empty()) fillColumns(PlaceFinder::placesIn<Record>(), records, table);
    });
    return image;
}

void loadImage(const StateImage& image, const WorldTuning& defaults, State& state) {
    for (const TableImage& table : image.tables) {
        bool known = false;
        State::forEachTable(
            [&]<class Record>(const TableInfo& info, Table<Record> State::* member) {
                if (info.id != table.id) return;
                known = true;
                Table<Record>& target = state.*member;
                if (target.size() != 0) reject(info.name, "it comes twice");
                checkSlots(info, table);
                // A column that an older snapshot lacks keeps this value.
                Record blank{};
                if constexpr (std::is_same_v<Record, WorldTuning>) blank = defaults;
                for (const Slot slot : table.slots) target.put(slot, blank);
                std::vector<void*> records;
                records.reserve(table.slots.size());
                for (const Slot slot : table.slots) records.push_back(&target.edit(slot));
                readColumns(info, PlaceFinder::placesIn<Record>(), table, records);
            });
        if (!known)
            reject(std::to_string(table.id), "it is from a newer build", ErrorCode::version);
    }
}

}  // namespace pawl
