#include "binding/variant.hpp"

#include <algorithm>

namespace pawl::godot {

Variant::Variant(GDExtensionVariantType type) {
    GDExtensionCallError error{};
    engine.constructVariant(type, this, nullptr, 0, &error);
}

Variant::Variant(std::string_view text) {
    std::uintptr_t string = 0;
    if (!text.empty()) {
        engine.makeString(&string, text.data(), static_cast<GDExtensionInt>(text.size()));
    }
    engine.wrap[GDEXTENSION_VARIANT_TYPE_STRING](this, &string);
    engine.destroy[GDEXTENSION_VARIANT_TYPE_STRING](&string);
}

Variant::Variant(std::span<const std::uint8_t> bytes)
    : Variant(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY) {
    if (bytes.empty()) return;
    call("resize", bytes.size());
    std::ranges::copy(bytes, engine.byteAt(engine.contents[type()](this), 0));
}

Variant::Variant(std::span<const std::int64_t> integers)
    : Variant(GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY) {
    if (integers.empty()) return;
    call("resize", integers.size());
    std::ranges::copy(integers, engine.integerAt(engine.contents[type()](this), 0));
}

Variant Variant::object(GDExtensionObjectPtr object) {
    Variant made;
    made.wrap(GDEXTENSION_VARIANT_TYPE_OBJECT, object);
    return made;
}

Variant Variant::array() {
    return Variant(GDEXTENSION_VARIANT_TYPE_ARRAY);
}

Variant Variant::dictionary(std::initializer_list<std::pair<Variant, Variant>> items) {
    Variant made(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    for (const auto& [key, value] : items) made.set(key, value);
    return made;
}

Variant Variant::operator[](const Variant& key) const {
    Variant item;
    GDExtensionBool found = 0;
    engine.getItem(this, &key, &item, &found);
    return item;
}

void Variant::set(const Variant& key, const Variant& value) {
    GDExtensionBool valid = 0;
    engine.setItem(this, &key, &value, &valid);
}

Variant Variant::call(const char* method, const Variant& argument) {
    return call(method, std::array<const void*, 1>{&argument});
}

Variant Variant::call(const char* method, std::span<const void* const> arguments) {
    Variant result;
    GDExtensionCallError error{};
    engine.callVariant(this, Name(method).pointer(), arguments.data(),
                       static_cast<GDExtensionInt>(arguments.size()), &result, &error);
    if (error.error != GDEXTENSION_CALL_OK) {
        throw std::invalid_argument(std::string("Godot refused a call of ") + method);
    }
    return result;
}

void* Variant::contents(GDExtensionVariantType wanted, const char* typeName) const {
    if (type() != wanted) throw std::invalid_argument(std::string("expected ") + typeName);
    return engine.contents[wanted](const_cast<Variant*>(this));
}

std::string Variant::text() const {
    const void* string = contents(GDEXTENSION_VARIANT_TYPE_STRING, "a String");
    const GDExtensionInt size = engine.readString(string, nullptr, 0);
    std::string result(static_cast<std::size_t>(size), '\0');
    engine.readString(string, result.data(), size);
    return result;
}

Bytes Variant::bytes() const {
    Variant copy = *this;
    void* packed = copy.contents(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, "a PackedByteArray");
    const auto size = copy.call("size", std::span<const void* const>()).as<std::size_t>();
    if (size == 0) return {};
    const std::uint8_t* first = engine.byteAt(packed, 0);
    return {first, first + size};
}

}  // namespace pawl::godot
