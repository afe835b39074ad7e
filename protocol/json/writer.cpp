#include <charconv>
#include <cmath>
#include <cstdio>

#include "codec/bytes.hpp"
#include "json/text.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::protocol {
namespace {

constexpr std::size_t maxQuotedBytes = 100;

std::string numberText(double value) {
    if (!std::isfinite(value)) {
        return std::isnan(value) ? "\"nan\"" : value > 0 ? "\"inf\"" : "\"-inf\"";
    }
    // Many parsers read "-0" as the integer 0.
    if (value == 0) {
        return std::signbit(value) ? "-0.0" : "0";
    }
    std::array<char, 32> digits{};
#ifdef __cpp_lib_to_chars
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
#else
    return {digits.data(),
            static_cast<std::size_t>(std::snprintf(digits.data(), digits.size(), "%.17g", value))};
#endif
}

bool isPrintable(std::string_view text) {
    for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
        size = characterBytes(text);
        if (size == 0 || isControl(text.substr(0, size))) {
            return false;
        }
    }
    return true;
}

}  // namespace

void JsonWriter::separate() {
    if (!out_.empty() && out_.back() != '{' && out_.back() != '[' && out_.back() != ' ') {
        out_ += ", ";
    }
}

JsonWriter& JsonWriter::raw(std::string_view json) {
    separate();
    out_ += json;
    return *this;
}

JsonWriter& JsonWriter::beginObject() {
    return raw("{");
}

JsonWriter& JsonWriter::endObject() {
    out_ += '}';
    return *this;
}

JsonWriter& JsonWriter::beginArray() {
    return raw("[");
}

JsonWriter& JsonWriter::endArray() {
    out_ += ']';
    return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
    text(name);
    out_ += ": ";
    return *this;
}

JsonWriter& JsonWriter::text(std::string_view value) {
    raw("\"");
    while (!value.empty()) {
        const std::string_view character = value.substr(0, characterBytes(value));
        if (character.empty()) {
            out_ += "\\ufffd";
        } else if (character[0] == '\n') {
            out_ += "\\n";
        } else if (isControl(character)) {
            out_ += "\\u" + hashText(static_cast<std::uint8_t>(character.back())).substr(12);
        } else {
            out_ += character[0] == '"' || character[0] == '\\' ? "\\" : "";
            out_ += character;
        }
        value.remove_prefix(character.empty() ? 1 : character.size());
    }
    out_ += '"';
    return *this;
}

JsonWriter& JsonWriter::described(const TypeInfo& type, const void* value) {
    const auto pair = [this](auto first, auto second) -> JsonWriter& {
        return beginArray().value(first).value(second).endArray();
    };
    switch (type.kind) {
        case Kind::boolean:
            return raw(load<bool>(value) ? "true" : "false");
        case Kind::signedInteger:
            return raw(std::to_string(loadSigned(value, type.size)));
        case Kind::unsignedInteger:
            return raw(std::to_string(loadUnsigned(value, type.size)));
        case Kind::real:
            if (digits_ == Digits::fewest && type.size == sizeof(float)) {
                return raw(numberText(shortestDecimal(load<float>(value))));
            }
            return raw(numberText(loadReal(value, type.size)));
        case Kind::enumeration: {
            const auto index = load<std::uint8_t>(value);
            return text(index < type.names.size() ? type.names[index] : "unknown");
        }
        case Kind::vec2:
            return pair(static_cast<const Vec2*>(value)->x, static_cast<const Vec2*>(value)->y);
        case Kind::point:
            return pair(static_cast<const Point*>(value)->x, static_cast<const Point*>(value)->y);
        case Kind::id:
            return pair(static_cast<const Id*>(value)->player,
                        static_cast<const Id*>(value)->counter);
        case Kind::text:
            return text(*static_cast<const std::string*>(value));
        case Kind::list:
            return describedList(type, value);
        case Kind::optional:
            return type.count(value) == 0 ? raw("null")
                                          : described(*type.inner[0], type.contents(value));
        case Kind::table:
        case Kind::variant:
            break;
    }
    if (&type == &typeOf<Ref>()) {
        const auto& ref = *static_cast<const Ref*>(value);
        return ref.id ? this->value(ref.id) : text(ref.name);
    }
    return beginObject().describedMembers(type, value).endObject();
}

JsonWriter& JsonWriter::datum(const Datum& datum) {
    if (datum.real) {
        const std::string digits = numberText(*datum.real);
        return raw(digits.find_first_of(".e\"") == std::string::npos ? digits + ".0" : digits);
    }
    if (datum.boolean) return value(*datum.boolean);
    if (datum.integer) return value(*datum.integer);
    if (datum.text) return text(*datum.text);
    return value(datum.id);
}

JsonWriter& JsonWriter::describedList(const TypeInfo& type, const void* value) {
    if (&type == &typeOf<GameData>()) {
        beginObject();
        for (const Datum& each : *static_cast<const GameData*>(value)) {
            key(each.key).datum(each);
        }
        return endObject();
    }
    if (&type == &typeOf<Bytes>()) {
        if (const std::string_view bytes = asText(*static_cast<const Bytes*>(value));
            isPrintable(bytes)) {
            return text(bytes);
        }
    }
    const TypeInfo& item = *type.inner[0];
    const auto* items = static_cast<const char*>(type.contents(value));
    beginArray();
    for (std::size_t i = 0; i < type.count(value); ++i) {
        described(item, items + i * item.size);
    }
    return endArray();
}

JsonWriter& JsonWriter::describedMembers(const TypeInfo& type, const void* value) {
    if (type.kind == Kind::variant) {
        const TypeInfo& held = *type.inner[type.count(value)];
        return member("op", held.op).describedMembers(held, type.contents(value));
    }
    if (&type == &typeOf<Command>()) {
        const auto& command = *static_cast<const Command*>(value);
        if (command.player != hostPlayer) {
            member("sender", command.player);
        }
        if (command.sequence != 0) {
            member("sequence", command.sequence);
        }
        return command.operations.size() == 1
                   ? members(command.operations[0])
                   : member("op", "batch").member("commands", command.operations);
    }
    for (const FieldInfo& field : type.fields) {
        const bool always = field.name == "type" && field.type->kind == Kind::enumeration;
        if (field.flatten) {
            describedMembers(*field.type, field.in(value));
        } else if (always || !identical(*field.type, field.in(value), field.in(type.blank))) {
            key(field.name).described(*field.type, field.in(value));
        }
    }
    return *this;
}

std::string quote(std::string_view text) {
    return toJson(text.substr(0, maxQuotedBytes)) + (text.size() > maxQuotedBytes ? "..." : "");
}

std::string hashText(std::uint64_t hash) {
    std::string text(16, '0');
    for (auto digit = text.rbegin(); digit != text.rend(); ++digit, hash >>= 4) {
        *digit = "0123456789abcdef"[hash & 0xF];
    }
    return text;
}

}  // namespace pawl::protocol
