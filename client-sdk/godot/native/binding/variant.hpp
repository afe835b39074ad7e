// Godot's values, as C++ values. The layouts are those of its usual, single-precision builds.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "binding/engine.hpp"

namespace pawl::godot {

struct Vector2 {
    float x = 0, y = 0;
};

struct Vector2i {
    std::int32_t x = 0, y = 0;
};

struct Transform2D {
    Vector2 x, y, origin;
};

using Bytes = std::vector<std::uint8_t>;

/// A StringName, for as long as a call takes.
class Name {
public:
    explicit Name(const char* text) { engine.makeName(&opaque_, text, 0); }
    ~Name() { engine.destroy[GDEXTENSION_VARIANT_TYPE_STRING_NAME](&opaque_); }
    Name(const Name&) = delete;
    Name& operator=(const Name&) = delete;

    void* pointer() { return &opaque_; }

private:
    std::uintptr_t opaque_ = 0;
};

class Variant {
public:
    Variant() = default;
    Variant(const Variant& other) { engine.copyVariant(this, &other); }
    Variant(Variant&& other) noexcept : opaque_(std::exchange(other.opaque_, {})) {}
    Variant& operator=(Variant other) noexcept {
        std::swap(opaque_, other.opaque_);
        return *this;
    }
    ~Variant() { engine.destroyVariant(this); }

    Variant(std::same_as<bool> auto value) { wrap(GDEXTENSION_VARIANT_TYPE_BOOL, value); }
    /// An unsigned 64-bit number keeps its bits, and so may read as negative.
    template <std::integral Integer>
        requires(!std::same_as<Integer, bool>)
    Variant(Integer value) {
        wrap(GDEXTENSION_VARIANT_TYPE_INT, static_cast<std::int64_t>(value));
    }
    Variant(double value) { wrap(GDEXTENSION_VARIANT_TYPE_FLOAT, value); }
    Variant(Vector2 value) { wrap(GDEXTENSION_VARIANT_TYPE_VECTOR2, value); }
    Variant(Vector2i value) { wrap(GDEXTENSION_VARIANT_TYPE_VECTOR2I, value); }
    Variant(Transform2D value) { wrap(GDEXTENSION_VARIANT_TYPE_TRANSFORM2D, value); }
    Variant(std::string_view text);
    Variant(const char* text) : Variant(std::string_view(text)) {}
    /// A PackedByteArray, and a PackedInt64Array.
    Variant(std::span<const std::uint8_t> bytes);
    Variant(std::span<const std::int64_t> integers);

    static Variant object(GDExtensionObjectPtr object);
    static Variant array();
    static Variant dictionary(std::initializer_list<std::pair<Variant, Variant>> items = {});

    [[nodiscard]] bool isNil() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }
    /// Nil if there is no such key or index.
    Variant operator[](const Variant& key) const;
    void set(const Variant& key, const Variant& value);
    /// These throw std::invalid_argument if Godot refuses the call.
    Variant call(const char* method, const Variant& argument);
    Variant call(const char* method, std::span<const void* const> arguments);
    void append(const Variant& item) { call("append", item); }

    /// Throws std::invalid_argument for another type, and std::out_of_range if it does not fit.
    template <class Value>
    [[nodiscard]] Value as() const;

private:
    explicit Variant(GDExtensionVariantType type);
    [[nodiscard]] GDExtensionVariantType type() const { return engine.typeOf(this); }
    [[nodiscard]] void* contents(GDExtensionVariantType wanted, const char* typeName) const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Bytes bytes() const;

    template <class Value>
    void wrap(GDExtensionVariantType type, Value value) {
        engine.wrap[type](this, static_cast<void*>(&value));
    }

    /// All zeros is nil.
    std::array<std::uint64_t, 3> opaque_{};
};

template <class Value>
Value Variant::as() const {
    if constexpr (std::same_as<Value, Variant>) {
        return *this;
    } else if constexpr (std::same_as<Value, bool>) {
        return *static_cast<bool*>(contents(GDEXTENSION_VARIANT_TYPE_BOOL, "a bool"));
    } else if constexpr (std::integral<Value>) {
        const auto value =
            *static_cast<std::int64_t*>(contents(GDEXTENSION_VARIANT_TYPE_INT, "an int"));
        if (!std::in_range<Value>(value)) {
            throw std::out_of_range(std::to_string(value) + " is out of range");
        }
        return static_cast<Value>(value);
    } else if constexpr (std::same_as<Value, double>) {
        return *static_cast<double*>(contents(GDEXTENSION_VARIANT_TYPE_FLOAT, "a float"));
    } else if constexpr (std::same_as<Value, Vector2>) {
        return *static_cast<Vector2*>(contents(GDEXTENSION_VARIANT_TYPE_VECTOR2, "a Vector2"));
    } else if constexpr (std::same_as<Value, Bytes>) {
        return bytes();
    } else {
        static_assert(std::same_as<Value, std::string>);
        return text();
    }
}

}  // namespace pawl::godot
