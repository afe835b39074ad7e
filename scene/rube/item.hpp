// One object of an export, read by the format's own rules: what is absent is zero or false, a zero
// vector may be 0, and a float may be eight hexadecimal digits.
#pragma once

#include <functional>
#include <optional>

#include "importing/warnings.hpp"
#include "json/document.hpp"
#include "pawl/fields.hpp"

namespace pawl::protocol::rube {

inline constexpr std::string_view customPropertiesWarning =
    "custom properties are left out, except on bodies and joints";

class Item {
public:
    /// `place` names it in messages. Throws Error if it is no object, or has a key twice.
    Item(const Document& document, const Node& node, std::string place, Warnings& warnings);

    /// Keys are string literals. Asking for one marks it as understood.
    bool has(std::string_view key);
    bool flag(std::string_view key, bool absent = false);
    std::string_view text(std::string_view key);
    std::int64_t whole(std::string_view key, std::int64_t min, std::int64_t max,
                       std::int64_t absent = 0);
    /// Throws Error if it is outside the range.
    float number(std::string_view key, Range range);
    /// Brings it into the range, with a warning.
    float clamped(std::string_view key, Range range, float absent = 0);
    /// A greatest force or torque. One past Pawl's range is no bound at all.
    float budget(std::string_view key);
    Vec2 vector(std::string_view key, Range range);
    /// `{"x": [...], "y": [...]}`
    std::vector<Vec2> points(std::string_view key);
    /// A list of whole numbers from 0 to 255.
    Bytes bytes(std::string_view key, std::size_t maxSize);
    Item child(std::string_view key);
    /// Calls `visit(item)` for each object of a list, and then its `finish`.
    void forEach(std::string_view key, std::size_t maxSize,
                 const std::function<void(Item&)>& visit);

    /// Marks keys that say nothing about the physics.
    void ignore(std::initializer_list<std::string_view> keys);
    /// Marks every key, for an object that is left out whole.
    void ignoreRest() { ignoreRest_ = true; }
    /// Warns once for each item of a list.
    void leaveOut(std::string_view key, std::string_view warning);
    /// Warns of each key that nothing asked for.
    void finish();

    void warn(std::string_view text) const;
    [[noreturn]] void fail(ErrorCode code, const std::string& cause) const;
    [[nodiscard]] std::uint32_t line() const { return node_->line; }

private:
    /// Null if it is absent or null.
    const Node* find(std::string_view key);
    const Node* findList(std::string_view key, std::size_t maxSize);
    [[nodiscard]] float toFloat(const Node& node, std::string_view key) const;
    [[nodiscard]] float inRange(const Node& node, std::string_view key, Range range) const;
    [[nodiscard]] std::string within(std::string_view part) const;
    [[noreturn]] void fail(const Node& at, ErrorCode code, const std::string& cause) const;
    [[noreturn]] void mismatch(const Node& node, std::string_view key,
                               const std::string& wanted) const;

    const Document* document_;
    const Node* node_;
    std::string place_;
    Warnings* warnings_;
    std::vector<std::string_view> understood_;
    bool ignoreRest_ = false;
};

/// An export's numbers are 32-bit. In a 64-bit field each is the shortest decimal that it stands
/// for, so that a converted scene says 0.1 where the editor did.
double widen(float value);
Point widen(Vec2 value);

/// Leaves a setting out when it is zero or false, which keeps a converted scene short.
template <class T>
std::optional<T> unlessZero(T value) {
    return value == T{} ? std::nullopt : std::optional<T>(value);
}

}  // namespace pawl::protocol::rube
