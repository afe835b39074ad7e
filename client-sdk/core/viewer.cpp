#include "viewer.hpp"

#include <set>

namespace pawl::client {
namespace {

template <class Visit>
void forEachKind(Scenery& scenery, Visit visit) {
    visit(EntityType::body, scenery.bodies, &wire::Definitions::bodies);
    visit(EntityType::joint, scenery.joints, &wire::Definitions::joints);
    visit(EntityType::part, scenery.parts, &wire::Definitions::parts);
    visit(EntityType::link, scenery.links, &wire::Definitions::links);
}

template <class Def>
std::string tagIn(const Def& def) {
    if constexpr (requires { def.tag; }) {
        return def.tag;
    } else {
        return {};
    }
}

void keepTiles(Scenery& scenery, std::vector<BodyDef>& arriving) {
    for (BodyDef& body : arriving) {
        if (!body.tileMap) continue;
        const auto known = scenery.bodies.find(body.id);
        wire::inheritTiles(*body.tileMap, known == scenery.bodies.end()
                                              ? std::nullopt
                                              : std::exchange(known->second.tileMap, {}));
    }
}

/// Returns the bodies whose tiles have changed.
std::set<Id> changeTiles(Scenery& scenery, const wire::Definitions& definitions) {
    std::set<Id> changed;
    const auto apply = [&](Id body, const auto& change) {
        const auto known = scenery.bodies.find(body);
        if (known == scenery.bodies.end())
            throw Error(ErrorCode::corrupt, "the server sent tiles for an unknown body");
        Optional<TileMapDef>& map = known->second.tileMap;
        if (!map) throw Error(ErrorCode::corrupt, "the server sent tiles for a body with no map");
        wire::applyTiles(*map, change);
        changed.insert(body);
    };
    for (const wire::TileRuns& runs : definitions.tileRuns) apply(runs.body, runs);
    for (const SetTiles& edit : definitions.tileEdits) apply(edit.body.id, edit);
    return changed;
}

}  // namespace

void Viewer::welcome() {
    arriving_.emplace();
    decoder_ = {};
}

void Viewer::receive(wire::Definitions definitions) {
    Scenery& scenery = arriving_ ? *arriving_ : scenery_;
    tick_ = definitions.tick;
    keepTiles(scenery, definitions.bodies);
    forEachKind(scenery, [&](EntityType type, auto& known, auto list) {
        for (auto& item : definitions.*list) {
            const Id id = item.id;
            known[id] = std::move(item);
            if (!arriving_) notices_.emplace_back(ChangeNotice{tick_, {type, id}});
        }
    });
    for (const Id id : changeTiles(scenery, definitions)) {
        if (!arriving_) notices_.emplace_back(ChangeNotice{tick_, {EntityType::body, id}});
    }
    for (const Join& player : definitions.players) scenery.players[player.player] = player;
    for (SetValue& each : definitions.values) {
        if (each.value.empty()) {
            scenery.values.erase(each.key);
        } else {
            scenery.values[each.key] = std::move(each.value);
        }
    }
    if (arriving_ && !definitions.more) {
        scenery_ = std::move(*arriving_);
        arriving_.reset();
        poses_.clear();
        notices_.emplace_back(Loaded{tick_});
    }
}

void Viewer::receive(const wire::Events& events) {
    tick_ = events.tick;
    for (const GameMessage& message : events.messages) {
        notices_.emplace_back(MessageNotice{tick_, message});
    }
    // A player who leaves and returns within a tick must stay listed, so its last event decides.
    Scenery& scenery = arriving_ ? *arriving_ : scenery_;
    std::map<PlayerId, bool> present;
    for (const Event& event : events.events) {
        if (event.type == EventType::playerJoin || event.type == EventType::playerLeave) {
            present[event.player] = event.type == EventType::playerJoin;
        }
        notices_.emplace_back(EventNotice{tick_, event});
    }
    for (const auto& [player, isPresent] : present) {
        if (!isPresent) scenery.players.erase(player);
    }
}

void Viewer::receive(const wire::Removed& removed) {
    tick_ = removed.tick;
    forEachKind(arriving_ ? *arriving_ : scenery_, [&](EntityType type, auto& known, auto) {
        for (const Id id : removed.ids) {
            const auto found = known.find(id);
            if (found == known.end()) continue;
            notices_.emplace_back(
                ChangeNotice{tick_, {type, id, true, found->second.name, tagIn(found->second)}});
            known.erase(found);
        }
    });
}

void Viewer::receive(wire::Poses frame) {
    if (frame.packed.empty()) {
        scenery_.poses.clear();
        for (const wire::BodyPose& body : frame.bodies) {
            scenery_.poses.push_back({body.id, body.position, body.angle, body.awake});
        }
    } else {
        decoder_.decode(frame.packed);
        scenery_.poses = decoder_.poses();
    }
    scenery_.jointLoads = std::move(frame.joints);
    tick_ = scenery_.posesTick = frame.tick;
    poses_.add(tick_, scenery_.poses);
}

}  // namespace pawl::client
