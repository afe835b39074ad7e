#include <algorithm>
#include <cstdio>

#include "json/document.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::protocol {
namespace {

constexpr std::size_t maxEventsPerRecord = 1'000'000;

std::string rounded(double value) {
    std::array<char, 32> digits{};
    const int size = std::snprintf(digits.data(), digits.size(), "%.6g", value);
    return {digits.data(), static_cast<std::size_t>(size)};
}

template <class T>
std::string rounded(Vector2<T> value) {
    return "(" + rounded(value.x) + ", " + rounded(value.y) + ")";
}

std::string plainText(const Document& document, const Node& node) {
    switch (node.type) {
        case Node::Type::null:
            return "none";
        case Node::Type::boolean:
            return node.bits != 0 ? "yes" : "no";
        case Node::Type::whole:
            return (node.negative ? "-" : "") + std::to_string(node.bits);
        case Node::Type::real:
            return rounded(node.number());
        case Node::Type::text: {
            const std::string escaped = toJson(document.text(node));
            return escaped.substr(1, escaped.size() - 2);
        }
        case Node::Type::array:
        case Node::Type::object:
            break;
    }
    std::string text;
    for (const Node& item : node) {
        text += text.empty() ? "" : ", ";
        text += node.type == Node::Type::object ? std::string(document.key(item)) + " " : "";
        text += plainText(document, item);
    }
    return &node == &document.root() ? text : "(" + text + ")";
}

std::string_view subjectKey(EventType type) {
    if (type == EventType::switchOn || type == EventType::switchOff) return "part";
    if (type == EventType::beltBreak) return "link";
    if (type == EventType::spawn) return "subject";
    return type == EventType::jointBreak ? "joint" : "body";
}

/// Calls `visit(name, id)` for each that has a name.
template <class Visit>
void forEachNamed(const World& world, EntityType type, Visit visit) {
    for (const Id id : world.list(type)) {
        if (const std::string name = world.name(id); !name.empty()) {
            visit(name, id);
        }
    }
}

JsonWriter& addGameData(JsonWriter& json, const World& world, Id id) {
    if (const std::string tag = world.tag(id); !tag.empty()) json.member("tag", tag);
    if (const GameData data = world.data(id); !data.empty()) json.member("data", data);
    return json;
}

void addCharacter(JsonWriter& json, const World& world, const CharacterState& character) {
    json.member("grounded", character.grounded);
    if (character.seated) json.member("seated", true);
    if (!character.grounded) return;
    if (const std::string name = world.name(character.ground); !name.empty()) {
        json.member("ground", name);
    } else {
        json.member("ground", character.ground);
    }
    json.member("ground_normal", character.normal);
}

std::string gameDataText(const World& world, Id id) {
    JsonWriter json;
    const std::string text =
        protocol::plainText(addGameData(json.beginObject(), world, id).endObject().str());
    return text.empty() ? text : ", " + text;
}

}  // namespace

std::string plainText(std::string_view json) {
    const Document document = parseDocument(json, "output");
    return plainText(document, document.root());
}

bool isContactEvent(EventType type) {
    return type == EventType::contactBegin || type == EventType::contactEnd ||
           type == EventType::hit;
}

std::string commandJson(Tick tick, const Command& command) {
    return JsonWriter().beginObject().member("tick", tick).members(command).endObject().str();
}

std::string eventJson(Tick tick, const Event& event, const NameLookup& nameOf) {
    JsonWriter json;
    const auto mention = [&](std::string_view key, Id id) {
        if (const std::string name = id ? nameOf(id) : ""; !name.empty()) {
            json.member(key, name);
        } else if (id) {
            json.member(key, id);
        }
    };
    json.beginObject().member("tick", tick).member("type", event.type);
    mention(subjectKey(event.type), event.subject);
    mention("body_a", event.bodyA);
    mention("body_b", event.bodyB);
    if (isContactEvent(event.type) || event.type == EventType::sensorBegin ||
        event.type == EventType::sensorEnd) {
        json.member("shape_a", event.shapeA).member("shape_b", event.shapeB);
    }
    if (event.type == EventType::jointBreak) {
        json.member("force", event.force).member("torque", event.torque);
    } else if (event.type == EventType::hit || isFootfall(event.type)) {
        if (isFootfall(event.type)) json.member("shape_a", event.shapeA);
        json.member("point", event.point).member("normal", event.normal);
        json.member("speed", event.speed);
    } else if (event.type == EventType::playerJoin || event.type == EventType::playerLeave ||
               event.type == EventType::spawn) {
        json.member("player", event.player);
    } else if (event.type == EventType::bodyDisabled) {
        json.member("player", event.player).member("cause", event.cause);
    } else if (event.type == EventType::signal) {
        json.member("name", event.name).member("player", event.player);
        json.member("point", event.point).member("value", event.value);
    }
    return json.endObject().str();
}

bool RecordWriter::admit(bool isContact) {
    contactCount_ += isContact ? 1 : 0;
    const bool fits = eventCount_ < (isContact ? 1 : 2) * maxEventsPerRecord;
    ++(fits ? eventCount_ : droppedCount_);
    events_ += fits && !events_.empty() ? ", " : "";
    return fits;
}

void RecordWriter::addEvents(const World& world, std::span<const Event> events) {
    mostSoftened_ = std::max(mostSoftened_, world.counts().softened);
    const NameLookup nameOf = [&world](Id id) { return world.name(id); };
    for (const Event& event : events) {
        if (!isContactEvent(event.type)) {
            addEvent(eventJson(world.tick(), event, nameOf));
        } else if (admit(true)) {
            events_ += eventJson(world.tick(), event, nameOf);
        }
    }
}

void RecordWriter::addEvent(std::string_view json) {
    if (admit(false)) {
        events_ += json;
        eventLines_ += "\n  event: " + plainText(json);
    }
}

std::string RecordWriter::takeJson(const World& world) {
    const Counts counts = world.counts();
    JsonWriter json;
    json.beginObject().member("tick", world.tick()).member("hash", hashText(world.hash()));
    json.member("misuse", world.misuse()).key("counts").beginObject();
    json.member("bodies", counts.bodies).member("joints", counts.joints).endObject();
    json.key("bodies").beginObject();
    forEachNamed(world, EntityType::body, [&](const std::string& name, Id id) {
        const BodyState body = world.body(id);
        json.key(name).beginObject().member("position", body.position).member("angle", body.angle);
        json.member("velocity", body.velocity).member("spin", body.spin);
        json.member("awake", body.awake);
        if (!body.enabled) json.member("enabled", false);
        if (const auto character = world.character(id)) addCharacter(json, world, *character);
        if (body.submerged > 0) json.member("submerged", body.submerged);
        addGameData(json, world, id).endObject();
    });
    json.endObject().key("joints").beginObject();
    forEachNamed(world, EntityType::joint, [&](const std::string& name, Id id) {
        const JointState joint = world.joint(id);
        json.key(name).beginObject().member("force", joint.force).member("torque", joint.torque);
        json.member("linear_separation", joint.linearSeparation);
        json.member("angular_separation", joint.angularSeparation);
        json.member("impulse", joint.impulse);
        addGameData(json, world, id).endObject();
    });
    json.endObject().key("events").beginArray().raw(events_).endArray();
    if (droppedCount_ > 0) {
        json.member("events_dropped", droppedCount_);
    }
    if (mostSoftened_ > 0) {
        json.member("softened", mostSoftened_);
    }
    *this = {};
    return json.endObject().str();
}

std::string RecordWriter::takeText(const World& world) {
    const Counts counts = world.counts();
    std::string text = "tick " + std::to_string(world.tick()) + ": hash " + hashText(world.hash()) +
                       ", bodies " + std::to_string(counts.bodies) + " (" +
                       std::to_string(counts.awakeBodies) + " awake), joints " +
                       std::to_string(counts.joints) + ", contact events " +
                       std::to_string(contactCount_);
    text += world.misuse() > 0 ? ", misuse " + std::to_string(world.misuse()) : "";
    text += mostSoftened_ > 0 ? ", softened " + std::to_string(mostSoftened_) : "";
    forEachNamed(world, EntityType::body, [&](const std::string& name, Id id) {
        const BodyState body = world.body(id);
        text += "\n  body " + quote(name) + ": position " + rounded(body.position) + ", angle " +
                rounded(body.angle);
        text += body.awake ? ", velocity " + rounded(body.velocity) + ", spin " + rounded(body.spin)
                           : ", at rest";
        if (!body.enabled) text += ", disabled";
        if (const auto character = world.character(id); character && character->grounded)
            text += ", grounded";
        if (body.submerged > 0) text += ", submerged " + rounded(body.submerged);
        text += gameDataText(world, id);
    });
    forEachNamed(world, EntityType::joint, [&](const std::string& name, Id id) {
        const JointState joint = world.joint(id);
        text += "\n  joint " + quote(name) + ": force " + rounded(joint.force) + ", torque " +
                rounded(joint.torque) + ", separation " + rounded(joint.linearSeparation);
        text += gameDataText(world, id);
    });
    text += eventLines_;
    *this = {};
    return text;
}

}  // namespace pawl::protocol
