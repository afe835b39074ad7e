// Gives properties their meaning. One that names a field sets it through the JSON binder, so it has
// the scene format's types and ranges, and a new field needs no code here. The rest are game data.
#pragma once

#include <map>

#include "tiled/properties.hpp"

namespace pawl::tiled {

/// What each object of the map becomes, by its id there.
using EntityIds = std::map<std::uint32_t, Id>;

/// Each gives whether the property named one of the target's fields, and set it. A value of another
/// type gets a warning, and one out of range throws Error.
bool setField(WorldSettings& world, const Property& property);
/// Never its geometry.
bool setField(ShapeDef& shape, const Property& property);
/// Never its name, pose or shapes.
bool setField(BodyDef& body, const Property& property);
bool setField(JointDef& joint, const Property& property);

/// Reads a property that the importer itself knows. Throws Error.
void readProperty(const Property& property, const TypeInfo& type, void* value, Range range = {});
template <class T>
Optional<T> readProperty(const Properties& properties, std::string_view name, Range range = {}) {
    const Property* property = findProperty(properties, name);
    if (property == nullptr) return std::nullopt;
    T value{};
    readProperty(*property, typeOf<T>(), &value, range);
    return value;
}

/// Makes it the tag, or a named value in place of any with its name.
void keepAsData(const Property& property, const EntityIds& ids, std::string& tag, GameData& data);
/// Cut to the length of a name, with a warning.
std::string fittedText(const Element& at, std::string_view text);

}  // namespace pawl::tiled
