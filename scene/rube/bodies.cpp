#include <algorithm>
#include <cmath>

#include "rube/entities.hpp"

namespace pawl::protocol::rube {
namespace {

/// No torque in a scene changes the spin of a body with this much.
constexpr float unturnableInertia = 1e15F;

bool hasWeight(const ShapeDef& shape) {
    return shape.density > 0 && shape.type != ShapeType::segment && shape.type != ShapeType::chain;
}

/// Box2D lets a body that nothing can turn keep the spin that it starts with.
void lockRotation(BodySettings& settings) {
    if (settings.spin) {
        settings.inertia = unturnableInertia;
    } else {
        settings.fixedRotation = true;
    }
}

/// False if it has no inertia, which in Box2D means that it cannot be turned.
bool readMass(Item& item, BodyDef& body, bool fixedRotation) {
    if (!item.has("massData-mass") && !item.has("massData-center") && !item.has("massData-I")) {
        return std::any_of(body.shapes.begin(), body.shapes.end(), hasWeight);
    }
    const float given = item.clamped("massData-mass", ranges::mass);
    const double mass = given > 0 ? given : 1;
    const Vec2 center = item.vector("massData-center", ranges::local);
    body.settings.mass = static_cast<float>(mass);
    body.settings.centerOfMass = center;
    const double aboutOrigin = item.clamped("massData-I", ranges::inertia);
    const double aboutCenter =
        aboutOrigin - mass * (double{center.x} * center.x + double{center.y} * center.y);
    // Far from the origin, the rounding of the three numbers can be all that is left.
    if (aboutCenter > 0x1p-22 * aboutOrigin) {
        body.settings.inertia = static_cast<float>(aboutCenter);
    } else if (aboutOrigin > 0 && !fixedRotation) {
        item.warn(
            "\"massData-I\" leaves no inertia about the centre of mass, so the shapes give it");
    }
    return aboutOrigin > 0;
}

void readDynamics(Item& item, BodyDef& body) {
    BodySettings& settings = body.settings;
    settings.linearDamping = unlessZero(item.clamped("linearDamping", ranges::coefficient));
    settings.angularDamping = unlessZero(item.clamped("angularDamping", ranges::coefficient));
    if (const float scale = item.clamped("gravityScale", ranges::scale, 1); scale != 1) {
        settings.gravityScale = scale;
    }
    settings.bullet = unlessZero(item.flag("bullet"));
    const bool fixedRotation = item.flag("fixedRotation");
    if (!readMass(item, body, fixedRotation) || fixedRotation) {
        lockRotation(settings);
    }
}

void readMotion(Item& item, Body& body) {
    BodySettings& settings = body.def.settings;
    settings.velocity = unlessZero(item.vector("linearVelocity", ranges::speed));
    settings.spin = unlessZero(item.clamped("angularVelocity", ranges::speed));
    body.maySleep = item.flag("allowSleep", true);
    // A sleeping body has no velocity in Pawl, so one that was given a velocity starts awake.
    if (!item.flag("awake") && !settings.velocity && !settings.spin) {
        settings.awake = false;
    }
}

/// In Box2D a static body with a velocity stays where it is, and drags what touches it.
void readConveyor(Item& item, BodyDef& body) {
    const Vec2 velocity = item.vector("linearVelocity", ranges::speed);
    const float spin = item.clamped("angularVelocity", ranges::speed);
    const double speed =
        std::sqrt(double{velocity.x} * velocity.x + double{velocity.y} * velocity.y);
    for (ShapeDef& shape : body.shapes) {
        const double rim = shape.type == ShapeType::circle ? double{spin} * shape.radius : 0;
        shape.surfaceSpeed = static_cast<float>(std::clamp((velocity.x < 0 ? -speed : speed) - rim,
                                                           ranges::speed.min, ranges::speed.max));
    }
}

}  // namespace

Body readBody(Item& item) {
    constexpr std::array types{BodyType::fixed, BodyType::kinematic, BodyType::dynamic};
    Body body{.def = {.name = std::string(item.text("name"))}, .active = item.flag("active", true)};
    BodyDef& def = body.def;
    const BodyType type = types.at(static_cast<std::size_t>(item.whole("type", 0, 2)));
    def.settings.position = unlessZero(widen(item.vector("position", ranges::position)));
    def.settings.angle = unlessZero(widen(item.number("angle", ranges::angle)));
    readProperties(item, def.tag, def.data);
    item.forEach("fixture", limits::shapesPerBody.value, [&](Item& fixture) {
        fixture.leaveOut("customProperties", customPropertiesWarning);
        appendShapes(fixture, def.shapes);
        if (def.shapes.size() > limits::shapesPerBody.value) {
            fixture.fail(ErrorCode::limit, "this takes its body past the limit of " +
                                               std::to_string(limits::shapesPerBody.value) +
                                               " shapes");
        }
    });
    item.ignore({"linearVelocity", "angularVelocity", "allowSleep", "awake", "linearDamping",
                 "angularDamping", "gravityScale", "bullet", "fixedRotation", "massData-mass",
                 "massData-center", "massData-I"});

    if (!body.active) {
        item.warn("an inactive body is made static and touches nothing, and its joints do nothing");
        for (ShapeDef& shape : def.shapes) {
            shape.mask = 0;
            shape.group = 0;
        }
    }
    if (!body.active || type == BodyType::fixed) {
        def.settings.type = BodyType::fixed;
        if (body.active) readConveyor(item, def);
        return body;
    }
    readMotion(item, body);
    if (type == BodyType::dynamic) {
        readDynamics(item, def);
    } else {
        def.settings.type = type;
    }
    return body;
}

}  // namespace pawl::protocol::rube
