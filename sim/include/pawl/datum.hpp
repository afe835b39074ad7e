// The values that a game keeps on things.
#pragma once

#include "pawl/fields.hpp"

namespace pawl {

/// A named value that a game keeps on a body or joint, such as `{.key = "health", .integer = 3}`.
/// At most one of its values is set. With none, it erases the key.
struct Datum {
    std::string key{};
    Optional<bool> boolean{};
    Optional<std::int64_t> integer{};
    /// Finite.
    Optional<double> real{};
    Optional<std::string> text{};
    /// Kept as it is given, even if what it names is gone or was copied.
    Optional<Id> id{};

    [[nodiscard]] bool hasValue() const { return boolean || integer || real || text || id; }
    bool operator==(const Datum&) const = default;
    static constexpr auto fields() {
        using S = Datum;
        return fieldList(field(0, "key", &S::key, limits::nameBytes),
                         field(1, "boolean", &S::boolean), field(2, "integer", &S::integer),
                         field(3, "real", &S::real), field(4, "text", &S::text, limits::nameBytes),
                         field(5, "id", &S::id));
    }
};
/// No key comes twice. It reads back in the order of its keys.
using GameData = std::vector<Datum>;

}  // namespace pawl
