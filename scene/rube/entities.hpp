// What an export's bodies, fixtures and joints become. Each keeps the meaning that it has in
// Box2D 2.3, as the editor's own loader (github.com/iforce2d/b2dJson) builds it.
#pragma once

#include <span>

#include "pawl/definitions.hpp"
#include "rube/item.hpp"

namespace pawl::protocol::rube {

struct Body {
    /// With its name as the export has it.
    BodyDef def;
    bool active = true;
    bool maySleep = true;
};

/// The custom properties of a body or joint.
void readProperties(Item& item, std::string& tag, GameData& data);
Body readBody(Item& item);
/// One fixture makes no shape, one, or several.
void appendShapes(Item& fixture, std::vector<ShapeDef>& shapes);
/// Nothing if it is left out. `earlier` has an entry for each joint before it in the export.
Optional<JointDef> readJoint(Item& item, std::span<const Body> bodies,
                             std::span<const Optional<JointDef>> earlier, std::uint32_t tickRate);

}  // namespace pawl::protocol::rube
