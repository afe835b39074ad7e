// Says what each row of an image describes, so that a difference can be named.
#include "world/entities.hpp"

namespace pawl {
namespace {

struct Label {
    std::string text;
    Id entity;
};

Label labelOf(const Memory& world, Id id) {
    const std::string_view name = nameOfEntity(world, id);
    return {name.empty() ? describe(world, id) : std::string(name), id};
}

Label bodyLabel(const Memory& world, Slot body) {
    return labelOf(world, world.state.bodies[body].id);
}

Label tilesLabel(const Memory& world, Slot body) {
    const Label map = bodyLabel(world, body);
    return {"tiles of " + map.text, map.entity};
}

Label pairLabel(const Memory& world, const char* what, Slot bodyA, Slot bodyB) {
    const Label b = bodyLabel(world, bodyB);
    return {what + bodyLabel(world, bodyA).text + " and " + b.text, b.entity};
}

template <class Record>
Label rowLabel(const Memory& world, const Record& record, Slot slot) {
    const State& state = world.state;
    if constexpr (std::is_same_v<Record, Motion> || std::is_same_v<Record, Push> ||
                  std::is_same_v<Record, Character> || std::is_same_v<Record, CharacterTuning> ||
                  std::is_same_v<Record, LastMove> || std::is_same_v<Record, Immersion>) {
        return bodyLabel(world, slot);
    } else if constexpr (std::is_same_v<Record, TileMap>) {
        return tilesLabel(world, slot);
    } else if constexpr (std::is_same_v<Record, TileChunk> || std::is_same_v<Record, OpenChunk> ||
                         std::is_same_v<Record, StoredTileKind>) {
        return tilesLabel(world, record.body);
    } else if constexpr (std::is_same_v<Record, TileShape> || std::is_same_v<Record, TileArea>) {
        return tilesLabel(world, state.tileKinds[state.tileShapes[slot].body].body);
    } else if constexpr (std::is_same_v<Record, TileDatum>) {
        return tilesLabel(world, state.tileKinds[static_cast<Slot>(record.kind)].body);
    } else if constexpr (std::is_same_v<Record, Collider>) {
        const Label body = bodyLabel(world, record.body);
        return {"shape " + std::to_string(record.shapeNumber) + " of " + body.text, body.entity};
    } else if constexpr (std::is_same_v<Record, Pass>) {
        return pairLabel(world, "pass of ", state.colliders[record.piece].body, record.body);
    } else if constexpr (std::is_same_v<Record, Area>) {
        return rowLabel(world, state.colliders[slot], slot);
    } else if constexpr (std::is_same_v<Record, Contact> ||
                         std::is_same_v<Record, ContactImpulses>) {
        return pairLabel(world, "contact of ", state.contacts[slot].bodyA,
                         state.contacts[slot].bodyB);
    } else if constexpr (std::is_same_v<Record, Joint> || std::is_same_v<Record, JointLoad>) {
        const Joint& joint = state.joints[slot];
        if (joint.id) return labelOf(world, joint.id);
        return pairLabel(world, "belt between ", joint.bodyA, joint.bodyB);
    } else if constexpr (std::is_same_v<Record, Input> || std::is_same_v<Record, ControlQueue>) {
        return {state.players[slot].label(), {}};
    } else if constexpr (std::is_same_v<Record, Wrap>) {
        return labelOf(world, state.parts[slot].id);
    } else if constexpr (requires {
                             Id{record.id};
                             record.id.counter;
                         }) {
        return labelOf(world, record.id);
    } else if constexpr (requires { record.label(); }) {
        return {record.label(), {}};
    } else {
        return {"world", {}};
    }
}

}  // namespace

StateImage World::labelledImage() const {
    StateImage labelled = image();
    auto table = labelled.tables.begin();
    State::forEachTable([&](const TableInfo&, auto member) {
        for (const Slot slot : table->slots) {
            Label label = rowLabel(*sim_, (sim_->state.*member)[slot], slot);
            table->labels.push_back(std::move(label.text));
            table->entities.push_back(label.entity);
        }
        ++table;
    });
    return labelled;
}

}  // namespace pawl
