// The types of stored fields. Records are hashed as raw bytes, so none may hold padding.
#pragma once

#include <algorithm>
#include <span>
#include <type_traits>

#include "pawl/fields.hpp"

namespace pawl {

/// A bool as wide as its neighbours.
struct Flag {
    std::uint32_t value = 0;

    Flag() = default;
    Flag(bool set) : value(set ? 1 : 0) {}
    operator bool() const { return value != 0; }
};

/// An enumeration or a bool as wide as a double, so that it leaves no padding after one.
template <class Enum>
struct Choice {
    std::uint64_t value = 0;

    Choice() = default;
    Choice(Enum chosen) : value(static_cast<std::uint64_t>(chosen)) {}
    operator Enum() const { return static_cast<Enum>(value); }
};

/// Turns a struct of optional settings into one of plain values.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, Flag,
                                  std::conditional_t<std::is_enum_v<T>, Choice<T>, T>>;

/// A name, padded with zeros.
struct Text {
    std::array<char, limits::nameBytes.value> bytes{};

    Text() = default;
    explicit Text(std::string_view text) { text.copy(bytes.data(), bytes.size()); }
    [[nodiscard]] std::string_view view() const {
        const std::string_view whole(bytes.data(), bytes.size());
        return whole.substr(0, whole.find('\0'));
    }
};

/// Opaque bytes.
template <std::size_t Size>
struct Blob {
    std::array<std::uint8_t, Size> bytes{};
};

/// The bytes that T's field list accounts for.
template <class T>
constexpr std::size_t listedSize() {
    if constexpr (HasFields<T>) {
        std::size_t total = 0;
        forEachField<T>([&]<class F>(const F&) { total += listedSize<typename F::Type>(); });
        return total;
    } else {
        return sizeof(T);
    }
}

/// Calls `visit(stored field, optional field)` for each setting.
template <class StoredSettings, class Settings, class Visit>
void forEachSetting(Visit visit) {
    StoredSettings::fields()([&](const auto&... stored) {
        Settings::fields()([&](const auto&... optional) { (visit(stored, optional), ...); });
    });
}

/// Copies each setting that `given` has over the stored one.
template <class StoredSettings, class Settings>
void overlay(StoredSettings& stored, const Settings& given) {
    forEachSetting<StoredSettings, Settings>([&](const auto& target, const auto& source) {
        if (const auto& value = given.*source.member) stored.*target.member = *value;
    });
}

/// The reverse: the stored settings whose ids are bits of `mask`.
template <class Settings, class StoredSettings>
Settings readSettings(const StoredSettings& stored, std::uint64_t mask = ~std::uint64_t{0}) {
    Settings settings;
    forEachSetting<StoredSettings, Settings>([&](const auto& source, const auto& target) {
        if (((mask >> target.id) & 1) != 0) settings.*target.member = stored.*source.member;
    });
    return settings;
}

}  // namespace pawl
