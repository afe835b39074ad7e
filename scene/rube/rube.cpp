#include "rube/rube.hpp"

#include <algorithm>
#include <cmath>

#include "importing/names.hpp"
#include "pawl/protocol/text.hpp"
#include "rube/entities.hpp"

namespace pawl::protocol::rube {
namespace {

constexpr std::uint32_t usualTickRate = 60;

bool hasAny(const Document& document, const Node& object,
            std::initializer_list<std::string_view> keys) {
    return std::any_of(keys.begin(), keys.end(),
                       [&](std::string_view key) { return document.find(object, key) != nullptr; });
}

/// A Pawl scene that says "body" for "bodies" must not pass for an export.
bool hasExportedBodies(const Document& document) {
    const Node* bodies = document.find(document.root(), "body");
    if (bodies == nullptr) {
        return false;
    }
    if (const Node* gravity = document.find(document.root(), "gravity");
        gravity != nullptr && gravity->type == Node::Type::object) {
        return true;
    }
    for (const Node& body : *bodies) {
        const Node* type = document.find(body, "type");
        if ((type != nullptr && type->isNumber()) || hasAny(document, body, {"fixture"})) {
            return true;
        }
    }
    return false;
}

std::uint32_t readTickRate(Item& world) {
    const float given = world.clamped("stepsPerSecond", {0, 1000});
    const float rate = given == 0 ? usualTickRate : std::max(std::round(given), 1.0F);
    if (given != 0 && rate != given) {
        world.warn("\"stepsPerSecond\" is rounded to a whole number");
    }
    return static_cast<std::uint32_t>(rate);
}

/// Pawl has one switch for the whole world. Turning it off moves nothing, unless a body is meant
/// to start asleep.
void settleSleep(Item& world, std::vector<Body>& bodies, WorldSettings& settings) {
    const auto any = [&](auto test) { return std::any_of(bodies.begin(), bodies.end(), test); };
    const bool someMayNot = any([](const Body& body) { return !body.maySleep; });
    const bool someStartAsleep =
        any([](const Body& body) { return body.def.settings.awake == false; });
    if (!world.flag("allowSleep") || (someMayNot && !someStartAsleep)) {
        settings.sleep = false;
        for (Body& body : bodies) {
            body.def.settings.awake.reset();
        }
    } else if (someMayNot) {
        world.warn("a body's own \"allowSleep\" is left out, since other bodies start asleep");
    }
}

class ExportReader {
public:
    explicit ExportReader(const Document& document)
        : world_(document, document.root(), "", warnings_), scene_{.source = document.source} {}

    Scene read() {
        scene_.settings.gravity = world_.vector("gravity", ranges::acceleration);
        const std::uint32_t tickRate = readTickRate(world_);
        scene_.settings.tickRate = tickRate;
        world_.forEach("body", limits::bodies, [&](Item& item) {
            bodies_.push_back(readBody(item));
            scene_.setupLines.push_back(item.line());
            countShapes(item);
        });
        world_.forEach("joint", limits::joints, [&](Item& item) {
            if (joints_.emplace_back(readJoint(item, bodies_, joints_, tickRate))) {
                scene_.setupLines.push_back(item.line());
            }
        });
        settleSleep(world_, bodies_, scene_.settings);
        warnOfTheRest();
        assemble();
        scene_.warnings = warnings_.lines(scene_.source);
        return std::move(scene_);
    }

private:
    void countShapes(const Item& body) {
        shapes_ += bodies_.back().def.shapes.size();
        if (shapes_ > limits::shapes) {
            body.fail(ErrorCode::limit, "this takes the world past the limit of " +
                                            toJson(limits::shapes) + " shapes");
        }
    }

    void warnOfTheRest() {
        world_.leaveOut("image", "images are left out");
        world_.leaveOut("customProperties", customPropertiesWarning);
        if (!world_.flag("continuousPhysics", true)) {
            world_.warn("\"continuousPhysics\": false is left out; Pawl always sweeps fast bodies");
        }
        // These tune Box2D's own solver, or label the filter bits in the editor.
        world_.ignore({"velocityIterations", "positionIterations", "warmStarting", "subStepping",
                       "autoClearForces", "collisionbitplanes"});
        world_.finish();
    }

    void assemble() {
        std::vector<std::string*> names;
        names.reserve(bodies_.size());
        for (Body& body : bodies_) {
            names.push_back(&body.def.name);
        }
        makeNamesUnique(names, "body");
        names.clear();
        const auto byName = [this](Ref& ref) { ref = bodies_[ref.id.counter - 1].def.name; };
        for (Optional<JointDef>& joint : joints_) {
            if (joint) {
                names.push_back(&joint->name);
                byName(joint->bodyA);
                byName(joint->bodyB);
            }
        }
        makeNamesUnique(names, "joint");

        scene_.setup.reserve(scene_.setupLines.size());
        for (Body& body : bodies_) {
            scene_.setup.emplace_back(std::move(body.def));
        }
        for (Optional<JointDef>& joint : joints_) {
            if (joint) {
                scene_.setup.emplace_back(std::move(*joint));
            }
        }
    }

    Warnings warnings_;
    Item world_;
    Scene scene_;
    std::vector<Body> bodies_;
    std::vector<Optional<JointDef>> joints_;
    std::size_t shapes_ = 0;
};

}  // namespace

bool recognizes(const Document& document) {
    const Node& root = document.root();
    return !hasAny(document, root, {"bodies", "joints"}) &&
           (hasAny(document, root,
                   {"metaworld", "allowSleep", "stepsPerSecond", "autoClearForces",
                    "velocityIterations", "warmStarting"}) ||
            hasExportedBodies(document));
}

Scene readExport(const Document& document) {
    if (const Node* saved = document.find(document.root(), "metaworld")) {
        failAt(document.source, saved->line, ErrorCode::invalid,
               "this is R.U.B.E.'s own save file, not its export; open it in the editor, choose "
               "File > Export scene, and give Pawl the .json that it writes");
    }
    return ExportReader(document).read();
}

}  // namespace pawl::protocol::rube
