#include "pawl/server/viewer_frames.hpp"

namespace pawl::server {
namespace {

class DefinitionWriter {
public:
    DefinitionWriter(const World& world, bool firstSet) : world_(world), firstSet_(firstSet) {}

    void add(EntityType type, Id id) {
        makeRoom();
        switch (type) {
            case EntityType::body:
                for (const ShapeDef& shape : open_.bodies.emplace_back(world_.bodyDef(id)).shapes) {
                    weight_ += 1 + shape.vertices.size() / 16;
                }
                weight_ += open_.bodies.back().data.size();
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

TickChanges describeChanged(const World& world, std::span<const Command> commands,
                            const TickResult& result, const EntitySet& changed) {
    DefinitionWriter writer(world, false);
    wire::Removed removed{result.tick};
    for (const auto& [type, id] : changed) {
        if (world.find(type, id)) {
            writer.add(type, id);
        } else {
            removed.ids.push_back(id);
        }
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
    std::set<Id> created;
    for (const Outcome& outcome : result.outcomes)
        created.insert(outcome.created.begin(), outcome.created.end());
    EntitySet urgent;
    for (const auto& [type, id] : changedBy(result))
        (created.contains(id) || !world.find(type, id) ? urgent : redefined).emplace(type, id);
    return describeChanged(world, commands, result, urgent);
}

std::vector<Frame> describeEntities(const World& world, const EntitySet& entities) {
    return describeChanged(world, {}, {}, entities).definitions;
}

}  // namespace pawl::server
