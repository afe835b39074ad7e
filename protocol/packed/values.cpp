#include "packed/values.hpp"

#include <algorithm>

#include "codec/bytes.hpp"

namespace pawl::protocol {
namespace {

/// A short real is a whole number of at most this many bits, halved at most this many times. A
/// float holds any such value exactly.
constexpr unsigned shortRealBits = 16;

bool isByte(const TypeInfo& type) {
    return type.kind == Kind::unsignedInteger && type.size == 1;
}

}  // namespace

void failToUnpack(const std::string& cause) {
    throw Error(ErrorCode::corrupt, "malformed packed data: " + cause);
}

double fromFixedPoint(std::int64_t units, unsigned fractionBits) {
    return static_cast<double>(units) / static_cast<double>(std::uint64_t{1} << fractionBits);
}

Optional<std::int64_t> toFixedPoint(double value, unsigned fractionBits) {
    const double scaled = value * static_cast<double>(std::uint64_t{1} << fractionBits);
    if (!(scaled > -0x1p52 && scaled < 0x1p52)) return std::nullopt;
    const auto units = static_cast<std::int64_t>(scaled);
    const double back = fromFixedPoint(units, fractionBits);
    if (load<std::uint64_t>(&back) != load<std::uint64_t>(&value)) return std::nullopt;
    return units;
}

void Packer::number(std::uint64_t value) {
    const unsigned width = bitWidth(value);
    golomb(width);
    if (width > 1) bits(value, width - 1);
}

void Packer::difference(std::uint64_t value, std::uint64_t base) {
    number(zigzag(static_cast<std::int64_t>(value - base)));
}

bool Packer::shortReal(double value) {
    const Optional<std::int64_t> fixed = toFixedPoint(value, shortRealBits);
    std::int64_t units = fixed.value_or(0);
    unsigned halvings = units == 0 ? 0 : shortRealBits;
    for (; halvings > 0 && units % 2 == 0; --halvings) units /= 2;
    const bool isShort = fixed && bitWidth(zigzag(units)) <= shortRealBits;
    flag(isShort);
    if (isShort) {
        number(zigzag(units));
        number(halvings);
    }
    return isShort;
}

void Packer::real(float value) {
    if (!shortReal(static_cast<double>(value))) bits(load<std::uint32_t>(&value), 32);
}

void Packer::real(double value) {
    if (!shortReal(value)) bits(load<std::uint64_t>(&value), 64);
}

void Packer::blob(ByteView contents) {
    number(contents.size());
    wholeBytes(contents);
}

void Packer::write(const TypeInfo& type, const void* object) {
    switch (type.kind) {
        case Kind::boolean:
            return flag(*static_cast<const bool*>(object));
        case Kind::signedInteger:
            return number(zigzag(loadSigned(object, type.size)));
        case Kind::unsignedInteger:
        case Kind::enumeration:
            return number(loadUnsigned(object, type.size));
        case Kind::real:
            return type.size == sizeof(float) ? real(load<float>(object))
                                              : real(load<double>(object));
        case Kind::vec2:
            real(static_cast<const Vec2*>(object)->x);
            return real(static_cast<const Vec2*>(object)->y);
        case Kind::point:
            real(static_cast<const Point*>(object)->x);
            return real(static_cast<const Point*>(object)->y);
        case Kind::id:
            number(static_cast<const Id*>(object)->player);
            return number(static_cast<const Id*>(object)->counter);
        case Kind::text: {
            const auto& text = *static_cast<const std::string*>(object);
            return blob({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
        }
        case Kind::list:
            return list(type, object);
        case Kind::optional:
            return write(*type.inner[0], type.contents(object));
        case Kind::table:
            return table(type, object);
        case Kind::variant:
            number(type.count(object));
            return write(*type.inner[type.count(object)], type.contents(object));
    }
}

void Packer::list(const TypeInfo& type, const void* object) {
    const TypeInfo& item = *type.inner[0];
    const auto* items = static_cast<const std::uint8_t*>(type.contents(object));
    const std::size_t length = type.count(object);
    if (isByte(item)) return blob({items, length});
    number(length);
    for (std::size_t i = 0; i < length; ++i) write(item, items + i * item.size);
}

void Packer::table(const TypeInfo& type, const void* object, std::uint16_t firstId) {
    std::int64_t lastId = -1;
    for (const FieldInfo& field : type.fields) {
        const void* member = field.in(object);
        const bool unset = field.type->kind == Kind::optional && field.type->count(member) == 0;
        if (field.id < firstId || unset || identical(*field.type, member, field.in(type.blank))) {
            continue;
        }
        number(zigzag(lastId - field.id));
        lastId = field.id;
        write(*field.type, member);
    }
    number(0);
}

std::uint64_t Unpacker::number(std::uint64_t most) {
    const std::uint64_t width = golomb();
    if (width > 64) failToUnpack("a number has more than 64 bits");
    if (width == 0) return 0;
    const auto lowBits = static_cast<unsigned>(width - 1);
    const std::uint64_t found = std::uint64_t{1} << lowBits | bits(lowBits);
    if (found > most) {
        failToUnpack("a number is " + std::to_string(found) + ", and the most is " +
                     std::to_string(most));
    }
    return found;
}

std::uint64_t Unpacker::difference(std::uint64_t base) {
    return base + static_cast<std::uint64_t>(unzigzag(number()));
}

double Unpacker::shortReal() {
    const std::int64_t units = unzigzag(number((1U << shortRealBits) - 1));
    return fromFixedPoint(units, static_cast<unsigned>(number(shortRealBits)));
}

float Unpacker::real32() {
    if (flag()) return static_cast<float>(shortReal());
    const auto raw = static_cast<std::uint32_t>(bits(32));
    return load<float>(&raw);
}

double Unpacker::real64() {
    if (flag()) return shortReal();
    const std::uint64_t raw = bits(64);
    return load<double>(&raw);
}

void Unpacker::charge(std::uint64_t memoryBytes) {
    if (memoryBytes > memoryLeft_) {
        throw Error(ErrorCode::limit, "the packed data would take too much memory to hold");
    }
    memoryLeft_ -= memoryBytes;
}

std::size_t Unpacker::count(std::size_t itemBytes) {
    const std::uint64_t length = number(remaining());
    charge(length * itemBytes);
    return static_cast<std::size_t>(length);
}

ByteView Unpacker::blob() {
    return wholeBytes(count(1));
}

void Unpacker::finish() {
    wholeBytes(0);
    if (remaining() > 0) failToUnpack("other bytes follow it");
}

std::size_t Unpacker::choice(std::size_t known, const char* what) {
    const std::uint64_t index = number();
    if (index >= known) {
        throw Error(ErrorCode::version,
                    std::string("unknown ") + what + " " + std::to_string(index));
    }
    return static_cast<std::size_t>(index);
}

void Unpacker::integer(const TypeInfo& type, void* object) {
    std::uint64_t found = number(UINT64_MAX >> (64 - 8 * type.size));
    if (type.kind == Kind::signedInteger) found = static_cast<std::uint64_t>(unzigzag(found));
    std::memcpy(object, &found, type.size);
}

void Unpacker::read(const TypeInfo& type, void* object) {
    switch (type.kind) {
        case Kind::boolean:
            return store(object, flag());
        case Kind::signedInteger:
        case Kind::unsignedInteger:
            return integer(type, object);
        case Kind::enumeration:
            return store(object,
                         static_cast<std::uint8_t>(choice(type.names.size(), "enum value")));
        case Kind::real:
            return type.size == sizeof(float) ? store(object, real32()) : store(object, real64());
        case Kind::vec2:
            return store(object, Vec2{real32(), real32()});
        case Kind::point:
            return store(object, Point{real64(), real64()});
        case Kind::id:
            return store(object, Id{number32(), number32()});
        case Kind::text: {
            const ByteView text = blob();
            static_cast<std::string*>(object)->assign(text.begin(), text.end());
            return;
        }
        case Kind::list:
            return list(type, object);
        case Kind::optional:
            return read(*type.inner[0], type.reset(object, 1));
        case Kind::table:
            return table(type, object);
        case Kind::variant: {
            const std::size_t index = choice(type.inner.size(), "union member");
            return read(*type.inner[index], type.reset(object, index));
        }
    }
}

void Unpacker::list(const TypeInfo& type, void* object) {
    const TypeInfo& item = *type.inner[0];
    if (isByte(item)) {
        const ByteView contents = blob();
        std::copy(contents.begin(), contents.end(),
                  static_cast<std::uint8_t*>(type.reset(object, contents.size())));
        return;
    }
    const std::size_t length = count(item.size);
    auto* items = static_cast<std::uint8_t*>(type.reset(object, length));
    for (std::size_t i = 0; i < length; ++i) read(item, items + i * item.size);
}

void Unpacker::table(const TypeInfo& type, void* object) {
    std::int64_t id = -1;
    while (const std::uint64_t step = number(UINT16_MAX)) {
        id -= unzigzag(step);
        const auto field = std::find_if(type.fields.begin(), type.fields.end(),
                                        [id](const FieldInfo& each) { return each.id == id; });
        if (field == type.fields.end()) {
            throw Error(ErrorCode::version, "unknown field " + std::to_string(id));
        }
        read(*field->type, field->in(object));
    }
}

}  // namespace pawl::protocol
