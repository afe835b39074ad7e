#include "pawl/server/viewer_frames.hpp"

namespace pawl::server {
namespace {

std::size_t weightOf(std::span<const ShapeDef> shapes, const GameData& data) {
    std::size_t weight = data.size();
    for (const ShapeDef& shape : shapes) weight += 1 + shape.vertices.size() / 16;
    return weight;
}

std::size_t weightOf(const BodyDef& body) {
    std::size_t weight = weightOf(body.shapes, body.data);
    if (!body.tileMap) return weight;
    for (const TileKind& kind : body.tileMap->kinds) weight += weightOf(kind.shapes, kind.data);
    return weight;
}

class DefinitionWriter {
public:
    DefinitionWriter(const World& world, bool firstSet) : world_(world), firstSet_(firstSet) {}

    void add(EntityType type, Id id) {
        makeRoom();
        switch (type) {
            case EntityType::body:
                weight_ += weightOf(open_.bodies.emplace_back(world_.bodyDefWithoutTiles(id)));
                break;
            case EntityType::joint:
                weight_ += open_.joints.emplace_back(world_.jointDef(id)).data.size();
                break;
            case EntityType::part:
                open_.parts.push_back(world_.partDef(id));
                break;
            case EntityType::link:
                open_.links.push_back(world_.linkDef(id));
                break;
        }
    }

    /// For a body that the viewer has just been told of for the first time.
    void addTilesOf(Id body) {
        if (!world_.hasTileMap(body)) return;
        const TileMapDef map = world_.bodyDef(body).tileMap.value_or(TileMapDef{});
        for (wire::TileRuns& part : wire::packTiles(body, map.tiles)) {
            makeRoom();
            weight_ += part.runs.size() / bytesPerWeight;
            open_.tileRuns.push_back(std::move(part));
        }
    }

    void add(const SetTiles& edit) {
        makeRoom();
        open_.tileEdits.push_back(edit);
    }

    void add(const Join& player) {
        makeRoom();
        open_.players.push_back(player);
    }

    void add(const SetValue& value) {
        makeRoom();
        open_.values.push_back(value);
    }

    std::vector<Frame> finish() {
        if (weight_ > 0 || firstSet_) closeFrame(false);
        return std::move(frames_);
    }

private:
    /// An item weighs 1, and takes about 150 bytes.
    static constexpr std::size_t frameWeight = 512;
    static constexpr std::size_t bytesPerWeight = 150;

    void makeRoom() {
        if (weight_ >= frameWeight) closeFrame(firstSet_);
        ++weight_;
    }

    void closeFrame(bool more) {
        open_.tick = world_.tick();
        open_.more = more;
        frames_.push_back(makeFrame(std::exchange(open_, {})));
        weight_ = 0;
    }

    const World& world_;
    bool firstSet_;
    wire::Definitions open_;
    std::size_t weight_ = 0;
    std::vector<Frame> frames_;
};

void addPlayersAndValues(DefinitionWriter& writer, const Command& command) {
    for (const Operation& operation : command.operations) {
        if (const auto* join = std::get_if<Join>(&operation)) writer.add(*join);
        if (const auto* value = std::get_if<SetValue>(&operation)) writer.add(*value);
    }
}

EntitySet changedBy(const TickResult& result) {
    EntitySet changed;
    for (const Change& change : result.changes) changed.emplace(change.type, change.id);
    return changed;
}

std::set<Id> createdBy(const TickResult& result) {
    std::set<Id> created;
    for (const Outcome& outcome : result.outcomes)
        created.insert(outcome.created.begin(), outcome.created.end());
    return created;
}

TickChanges describeChanged(const World& world, std::span<const Command> commands,
                            const TickResult& result, const EntitySet& changed) {
    DefinitionWriter writer(world, false);
    wire::Removed removed{result.tick};
    const std::set<Id> created = createdBy(result);
    for (const auto& [type, id] : changed) {
        if (world.find(type, id)) {
            writer.add(type, id);
            if (type == EntityType::body && created.contains(id)) writer.addTilesOf(id);
        } else {
            removed.ids.push_back(id);
        }
    }
    for (const SetTiles& edit : result.tileEdits) {
        if (world.find(EntityType::body, edit.body) && !created.contains(edit.body.id))
            writer.add(edit);
    }
    for (std::size_t index = 0; index < commands.size(); ++index) {
        if (result.outcomes[index].ok()) addPlayersAndValues(writer, commands[index]);
    }
    return {writer.finish(), removed.ids.empty() ? nullptr : makeFrame(std::move(removed))};
}

}  // namespace

std::vector<Frame> describeWorld(const World& world) {
    DefinitionWriter writer(world, true);
    using enum EntityType;
    for (const EntityType type : {body, joint, part, link}) {
        for (const Id id : world.list(type)) writer.add(type, id);
    }
    for (const Id id : world.list(body)) writer.addTilesOf(id);
    for (const PlayerState& player : world.players()) {
        if (player.present && player.id != hostPlayer) {
            writer.add(Join{player.id, player.name, player.team, player.role});
        }
    }
    for (const std::string& key : world.keys()) writer.add(SetValue{key, world.value(key)});
    return writer.finish();
}

TickChanges describeChanges(const World& world, std::span<const Command> commands,
                            const TickResult& result) {
    return describeChanged(world, commands, result, changedBy(result));
}

TickChanges describeChanges(const World& world, std::span<const Command> commands,
                            const TickResult& result, EntitySet& redefined) {
    const std::set<Id> created = createdBy(result);
    EntitySet urgent;
    for (const auto& [type, id] : changedBy(result))
        (created.contains(id) || !world.find(type, id) ? urgent : redefined).emplace(type, id);
    return describeChanged(world, commands, result, urgent);
}

std::vector<Frame> describeEntities(const World& world, const EntitySet& entities) {
    return describeChanged(world, {}, {}, entities).definitions;
}

}  // namespace pawl::server
