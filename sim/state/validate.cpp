#include "state/validate.hpp"

#include <algorithm>
#include <cstdio>

#include "math/float_environment.hpp"

namespace pawl {
namespace {

/// A field's rules.
struct Rules {
    std::string_view name;
    Range range;
    std::size_t maxSize = 0;
};

[[noreturn]] void refuse(ErrorCode code, std::string_view name, const std::string& complaint) {
    throw Error(code, '"' + std::string(name) + "\" " + complaint);
}

std::string spell(double value) {
    if (value != value) return "NaN";
    std::array<char, 32> digits{};
    const int size = std::snprintf(digits.data(), digits.size(), "%.9g", value);
    return {digits.data(), static_cast<std::size_t>(size)};
}

void checkSize(std::string_view name, std::size_t size, std::size_t maxSize, const char* unit) {
    if (size <= maxSize) return;
    refuse(ErrorCode::limit, name,
           "has " + std::to_string(size) + ' ' + unit + ", and the limit is " +
               std::to_string(maxSize));
}

/// The bytes in the character at the start of `text`, or 0 if it is malformed or a control.
std::size_t characterSize(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return lead < 0x20 || lead == 0x7F ? 0 : 1;
    const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || size > text.size()) return 0;
    std::uint32_t code = lead & (0x7FU >> size);
    for (std::size_t i = 1; i < size; ++i) {
        const auto next = static_cast<unsigned char>(text[i]);
        if ((next & 0xC0) != 0x80) return 0;
        code = code << 6 | (next & 0x3FU);
    }
    constexpr std::array<std::uint32_t, 5> least{0, 0, 0xA0, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least[size] || code > 0x10FFFF || surrogate ? 0 : size;
}

template <class T>
void check(const T& value, const Rules& rules);

template <class T>
void check(const Vector2<T>& value, const Rules& rules) {
    validateNumber(rules.name, value.x, rules.range);
    validateNumber(rules.name, value.y, rules.range);
}

void check(const std::string& text, const Rules& rules) {
    validateText(rules.name, text, rules.maxSize);
}

void check(Id id, const Rules& rules) {
    if (!id && id.player != 0) refuse(ErrorCode::invalid, rules.name, "must count from 1");
}

template <class T>
void check(const std::vector<T>& items, const Rules& rules) {
    checkSize(rules.name, items.size(), rules.maxSize,
              std::is_same_v<T, std::uint8_t> ? "bytes" : "items");
    if constexpr (!std::is_same_v<T, std::uint8_t>) {
        for (const T& item : items) check(item, rules);
    }
}

/// The numbers are checked against the map's kinds when it is made.
void check(const std::vector<std::uint16_t>& tiles, const Rules& rules) {
    checkSize(rules.name, tiles.size(), rules.maxSize, "items");
}

void check(const GameData& data, const Rules& rules) {
    checkSize(rules.name, data.size(), rules.maxSize, "items");
    for (auto datum = data.begin(); datum != data.end(); ++datum) {
        if (datum->key.empty()) refuse(ErrorCode::invalid, rules.name, "has an empty key");
        validateText("data key", datum->key, limits::nameBytes.value);
        const std::string name = "data." + datum->key;
        const std::array given{datum->boolean.has_value(), datum->integer.has_value(),
                               datum->real.has_value(), datum->text.has_value(),
                               datum->id.has_value()};
        if (std::count(given.begin(), given.end(), true) > 1)
            refuse(ErrorCode::invalid, name, "has more than one value");
        const auto hasSameKey = [&](const Datum& other) { return other.key == datum->key; };
        if (std::any_of(data.begin(), datum, hasSameKey))
            refuse(ErrorCode::invalid, name, "is given twice");
        if (const auto& real = datum->real) validateNumber(name, *real, {});
        if (const auto& text = datum->text) validateText(name, *text, limits::nameBytes.value);
        if (const auto& id = datum->id) check(*id, {name, {}});
    }
}

template <class T>
void check(const std::optional<T>& value, const Rules& rules) {
    if (value) check(*value, rules);
}

template <class T>
void check(const T& value, const Rules& rules) {
    if constexpr (HasFields<T>) {
        forEachField<T>([&](const auto& each) {
            check(value.*each.member, Rules{each.name, each.range, each.maxSize});
        });
    } else if constexpr (std::is_enum_v<T>) {
        if (static_cast<std::size_t>(value) < namesOf(T{}).size()) return;
        refuse(ErrorCode::invalid, rules.name,
               "has the unknown value " + std::to_string(static_cast<unsigned>(value)));
    } else {
        validateNumber(rules.name, static_cast<double>(value), rules.range);
    }
}

}  // namespace

void validateNumber(std::string_view name, double value, Range range) {
    if (range.contains(value)) return;
    // A bound such as 1e15 rounds outward as a float, and must still be accepted as one.
    if (value == static_cast<float>(range.min) || value == static_cast<float>(range.max)) {
        if (Range{}.contains(value)) return;
    }
    refuse(ErrorCode::outOfRange, name,
           "is " + spell(value) + ", and must be from " + spell(range.min) + " to " +
               spell(range.max));
}

void validateText(std::string_view name, std::string_view text, std::size_t maxBytes) {
    checkSize(name, text.size(), maxBytes, "bytes");
    while (!text.empty()) {
        const std::size_t size = characterSize(text);
        if (size == 0) refuse(ErrorCode::invalid, name, "must be UTF-8 with no control characters");
        text.remove_prefix(size);
    }
}

void validateFields(const WorldSettings& settings) {
    check(settings, {});
}

void validateFields(const JointSettings& settings) {
    check(settings, {});
}

void validateFields(const ShapeDef& shape) {
    check(shape, {});
}

void validate(const Operation& operation) {
    const FloatEnvironment strict;
    std::visit([](const auto& op) { check(op, {}); }, operation);
}

}  // namespace pawl
