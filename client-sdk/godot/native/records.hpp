// The C API's structs as Dictionaries, in Godot's units. Their keys are the properties of the
// classes in addons/pawl/records.
#pragma once

#include <pawl/rooms.h>

#include "binding/variant.hpp"

namespace pawl::godot {

Variant toGodot(const pawl_notice& notice);
Variant toGodot(const pawl_status& status);
Variant toGodot(const pawl_room_status& status);
Variant toGodot(const pawl_player& player);
Variant toGodot(const pawl_body& body);
Variant toGodot(const pawl_joint& joint);
Variant toGodot(const pawl_character& character);
Variant toGodot(const pawl_contact& contact);
Variant toGodot(const pawl_hit& hit);
Variant toGodot(const pawl_tile& tile);
/// Its value alone.
Variant toGodot(const pawl_datum& datum);
/// A PackedInt64Array.
Variant idsToGodot(const pawl_id* ids, std::size_t count);

template <class Item>
Variant toGodot(std::span<const Item> items) {
    Variant array = Variant::array();
    for (const Item& item : items) array.append(toGodot(item));
    return array;
}

}  // namespace pawl::godot
