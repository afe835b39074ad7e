// An object with the property "joint" becomes a joint.
#include <algorithm>

#include "pawl/turn.hpp"
#include "tiled/building.hpp"

namespace pawl::tiled {
namespace {

/// Null for the fixed world.
const BodyDef* jointEnd(const Properties& properties, std::string_view name,
                        std::span<const BodyDef> bodies, const Site& site) {
    const Property* property = findProperty(properties, name);
    if (property == nullptr) return nullptr;
    const auto* object = std::get_if<ObjectId>(&property->value);
    if (object == nullptr) {
        property->at.fail(ErrorCode::invalid, "this must be a property of the type \"object\"");
    }
    if (object->value == 0) return nullptr;
    const auto found = site.ids.find(object->value);
    if (found == site.ids.end() || found->second.counter > bodies.size()) {
        property->at.fail(ErrorCode::invalid,
                          "object " + toJson(object->value) + " is no body of this map");
    }
    return &bodies[found->second.counter - 1];
}

Point inFrameOf(const BodyDef* body, Point inWorld) {
    if (body == nullptr) return inWorld;
    const Point origin = body->settings.position.value_or(Point{});
    return turned({inWorld.x - origin.x, inWorld.y - origin.y}, -body->settings.angle.value_or(0));
}

}  // namespace

bool isJoint(const Object& object) {
    return findProperty(object.properties, "joint") != nullptr;
}

JointDef buildJoint(const Object& object, const Layer& layer, std::span<const BodyDef> bodies,
                    Site& site) {
    const Element& at = object.at;
    const Properties& properties = object.properties;
    JointDef joint{.name = fittedText(at, object.name), .tag = fittedText(at, object.className)};
    joint.type = readProperty<JointType>(properties, "joint").value_or(joint.type);
    for (const auto& property : properties) {
        const auto isIt = [&](std::string_view name) { return isSameName(property->name, name); };
        if (std::ranges::none_of(nameList("joint", "body_a", "body_b"), isIt) &&
            !setField(joint, *property)) {
            keepAsData(*property, site.ids, joint.tag, joint.data);
        }
    }
    const BodyDef* a = jointEnd(properties, "body_a", bodies, site);
    const BodyDef* b = jointEnd(properties, "body_b", bodies, site);
    if (b == nullptr) at.fail(ErrorCode::invalid, "a joint needs the property \"body_b\"");
    if (a != nullptr) joint.bodyA = a->name;
    joint.bodyB = b->name;

    const Frame toMap = Frame{layer.offset} * turnedFrame(object.position, object.rotation);
    const Figure& figure = object.figure;
    if (figure.type == Figure::Type::point) {
        joint.anchor = site.inWorld(toMap.origin);
    } else if (figure.type == Figure::Type::polyline && figure.points->size() == 2) {
        joint.settings.anchorA = inFrameOf(a, site.inWorld(toMap(figure.points->front())));
        joint.settings.anchorB = inFrameOf(b, site.inWorld(toMap(figure.points->back())));
    } else {
        at.fail(ErrorCode::invalid, "a joint must be a point, or a polyline of two points");
    }
    return joint;
}

}  // namespace pawl::tiled
