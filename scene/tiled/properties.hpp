// Custom properties, as a flat list. A class's members and a list's items have dotted names, such
// as "fluid.density" and "loot.1".
#pragma once

#include <memory>
#include <variant>

#include "tiled/element.hpp"

namespace pawl::tiled {

/// The id that an object has in the map. 0 is none.
struct ObjectId {
    std::uint32_t value = 0;
};

struct Property {
    /// A class with none of its members set.
    struct Defaults {};
    using Value = std::variant<Defaults, bool, std::int64_t, double, std::string, ObjectId>;

    std::string name;
    Value value;
    Element at;
};

/// Each overrides those before it.
using Properties = std::vector<std::shared_ptr<const Property>>;

/// From a list of properties, or from the object that Tiled wrote before 1.2.
Properties readProperties(const Element& owner);
/// The members of an object, as properties.
Properties readMembers(const Element& object);
Properties joined(Properties first, const Properties& second);

/// Ignores case and underscores, so "fixedRotation" is "fixed_rotation".
bool isSameName(std::string_view a, std::string_view b);
/// The one that counts, or null.
const Property* findProperty(const Properties& properties, std::string_view name);

}  // namespace pawl::tiled
