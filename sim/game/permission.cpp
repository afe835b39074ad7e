#include "game/permission.hpp"

#include "game/assembly.hpp"
#include "game/ownership.hpp"
#include "game/players.hpp"
#include "tiles/maps.hpp"
#include "world/areas.hpp"
#include "world/bodies.hpp"
#include "world/game_data.hpp"

namespace pawl {
namespace {

/// Names, tags and data keys that start with this are kept from players, so that rules can count on
/// them.
constexpr char reservedMark = '@';
/// A player's quota of data values, for each body and joint in their quotas of those.
constexpr std::uint32_t dataPerQuotaItem = 4;
constexpr const char* hostOnly = "only the host may use join and leave";

[[noreturn]] void forbid(const std::string& reason) {
    throw Error(ErrorCode::forbidden, reason);
}

std::uint64_t piecesIn(std::span<const ShapeDef> shapes) {
    std::uint64_t pieces = 0;
    for (const ShapeDef& shape : shapes) {
        const bool chain = shape.type == ShapeType::chain && !shape.vertices.empty();
        pieces += chain ? shape.vertices.size() - (shape.loop ? 0 : 1) : 1;
    }
    return pieces;
}

Usage oneMore(EntityType type, std::uint64_t shapes = 0) {
    Usage usage{.shapes = shapes};
    usage[type] = 1;
    return usage;
}

void checkName(std::string_view name, const char* what = "names") {
    if (!name.empty() && name.front() == reservedMark) {
        forbid(std::string(what) + " that start with @ are kept for admins and the host");
    }
}

/// The rules for a sender whose role is `player`, an overload for each operation.
// NOLINTBEGIN(modernize-use-nodiscard): a look-up that checks is often wanted for the check alone.
class PlayerRules {
public:
    PlayerRules(const Simulation& world, const Player& sender)
        : world_(world), settings_(world.state.settings()), sender_(sender) {}

    void operator()(const BodyDef& def) const {
        checkCreation(def.name, def.owner);
        checkBodyType(def.settings.type);
        checkAreas(def.shapes);
        if (def.tileMap) checkTileMap(*def.tileMap);
        const std::uint64_t tiles = def.tileMap ? countShapes(*def.tileMap) : 0;
        checkQuota(sender_.id, oneMore(EntityType::body, piecesIn(def.shapes) + tiles));
        checkGameData({}, sender_.id, def.tag, def.data);
    }
    void operator()(const SetBody& op) const {
        const Slot slot = changeableBody(op.body);
        const Body& body = world_.state.bodies[slot];
        if (op.settings.type != body.type) checkBodyType(op.settings.type);
        if (op.name) {
            checkName(*op.name);
            checkName(nameOfEntity(world_, body.id));
        }
        checkGameData(body.id, body.owner, op.tag, op.data);
        if (!op.shapes) return;
        checkAreas(*op.shapes);
        const std::uint64_t before = ownColliders(world_, slot).size();
        checkQuota(body.owner, {.shapes = std::max(piecesIn(*op.shapes), before) - before});
    }
    void operator()(const AddShape& op) const {
        checkAreas({&op.shape, 1});
        checkQuota(world_.state.bodies[changeableBody(op.body)].owner,
                   {.shapes = piecesIn({&op.shape, 1})});
    }
    void operator()(const DestroyBody& op) const { changeableBody(op.body); }
    void operator()(const RemoveShape& op) const { changeableBody(op.body); }
    void operator()(const SetTiles& op) const { changeableBody(op.body); }
    void operator()(const ApplyImpulse& op) const { changeableBody(op.body); }
    void operator()(const ApplyAngularImpulse& op) const { changeableBody(op.body); }
    void operator()(const ApplyForce& op) const { changeableBody(op.body); }
    void operator()(const ApplyTorque& op) const { changeableBody(op.body); }
    void operator()(const DropThrough& op) const { changeableBody(op.body); }

    void operator()(const MoveCharacter& op) const {
        const Table<CharacterTuning>& tunings = world_.state.characterTunings;
        const Slot body = slotOf(world_, EntityType::body, op.body);
        if (!tunings.contains(body) || tunings[body].player != sender_.id) changeableBody(op.body);
    }

    void operator()(const JointDef& def) const {
        checkCreation(def.name, def.owner);
        if (!def.bodyA.empty()) usable(EntityType::body, def.bodyA);
        if (!def.bodyB.empty()) usable(EntityType::body, def.bodyB);
        checkQuota(sender_.id, oneMore(EntityType::joint));
        checkGameData({}, sender_.id, def.tag, def.data);
    }
    void operator()(const DestroyJoint& op) const {
        const Joint& joint = world_.state.joints[slotOf(world_, EntityType::joint, op.joint)];
        // Either side may get free of an attachment.
        const auto isTheirs = [&](Slot body) {
            return hasAccess(world_, sender_, world_.state.bodies[body].owner);
        };
        if (joint.tuning.attachment && (isTheirs(joint.bodyA) || isTheirs(joint.bodyB))) return;
        checkOwner(joint.id);
    }
    void operator()(const SetJoint& op) const {
        checkJointAndEnds(op.joint);
        const Joint& joint = world_.state.joints[slotOf(world_, EntityType::joint, op.joint)];
        checkGameData(joint.id, joint.owner, op.tag, op.data);
    }
    void operator()(const BindControl& op) const { checkJointAndEnds(op.joint); }

    void operator()(const PartDef& def) const {
        checkName(def.name);
        checkQuota(world_.state.bodies[changeableBody(def.body)].owner, oneMore(EntityType::part));
    }
    void operator()(const DestroyPart& op) const {
        const Part& part = world_.state.parts[slotOf(world_, EntityType::part, op.part)];
        changeableBody(world_.state.bodies[part.body].id);
    }
    void operator()(const PressSwitch& op) const { usable(EntityType::part, op.part); }
    void operator()(const LinkDef& def) const {
        checkName(def.name);
        const Slot first = usable(EntityType::part, def.partA);
        if (!def.partB.empty()) usable(EntityType::part, def.partB);
        if (!def.joint.empty()) checkJointAndEnds(def.joint);
        checkQuota(ownerOf(world_, {EntityType::part, first}), oneMore(EntityType::link));
    }
    void operator()(const DestroyLink& op) const { usable(EntityType::link, op.link); }

    void operator()(const Explode& /*op*/) const { checkEditsWorld("set off explosions"); }
    void operator()(const SetValue& /*op*/) const { checkEditsWorld("write the game state"); }
    void operator()(const SetWorld& op) const {
        checkEditsWorld("change the world's settings");
        const WorldSettings& given = op.settings;
        const WorldSettings harmless{.gravity = given.gravity,
                                     .hitSpeed = given.hitSpeed,
                                     .bounceSpeed = given.bounceSpeed,
                                     .sleep = given.sleep};
        if (given == harmless) return;
        forbid(R"(a player may only set "gravity", "hit_speed", "bounce_speed" and "sleep")");
    }

    void operator()(const PlaceBlueprint& op) const { checkCreation(op.namePrefix, op.owner); }
    void operator()(const SetControl& /*op*/) const {}
    void operator()(const SetInput& /*op*/) const {}
    void operator()(const PostGameMessage& /*op*/) const {}

    void operator()(const RaiseSignal& /*op*/) const { forbid("only the host and admins signal"); }
    void operator()(const SetBuildRules& /*op*/) const {
        forbid("only the host and admins set the build rules");
    }
    void operator()(const Join& /*op*/) const { forbid(hostOnly); }
    void operator()(const Leave& /*op*/) const { forbid(hostOnly); }

    void operator()(const DestroyAssembly& op) const { changeableAssembly(op.body); }
    void operator()(const TransferAssembly& op) const {
        const Assembly assembly = changeableAssembly(op.body);
        const Player& receiver = playerOf(op.owner);
        if (!receiver.present || receiver.role == Role::spectator) {
            forbid(receiver.label() + " is not playing, and can be given nothing");
        }
        Usage gains;
        for (const Id id : handedOverWith(world_, assembly)) {
            const Entity entity = findEntity(world_, id);
            if (ownerOf(world_, entity) == receiver.id) continue;
            ++gains[entity.type];
            gains.data += countData(world_, entity);
            if (entity.type == EntityType::body)
                gains.shapes += countOwnedShapes(world_, entity.slot);
        }
        // Nobody is asked before a gift, so it must leave them room to build.
        checkQuota(receiver.id, gains, receiver.id == sender_.id ? 1 : 2);
    }

private:
    [[nodiscard]] const Player& playerOf(PlayerId id) const {
        return world_.state.players[playerSlot(world_, id)];
    }

    void checkEditsWorld(const std::string& deed) const {
        if (settings_.playersEditWorld) return;
        forbid("a player may not " + deed + R"( while "players_edit_world" is off)");
    }
    void checkBodyType(Optional<BodyType> type) const {
        if (type.value_or(BodyType::dynamic) == BodyType::dynamic) return;
        checkEditsWorld("make static or kinematic bodies");
    }
    /// An area moves the bodies of others from afar, as an explosion does. Build rules, where there
    /// are any, have a power for each kind.
    void checkAreas(std::span<const ShapeDef> shapes) const {
        if (world_.state.buildRules.size() == 0 &&
            std::any_of(shapes.begin(), shapes.end(), isArea))
            checkEditsWorld("make fluids or force areas");
    }
    void checkTileMap(const TileMapDef& map) const {
        checkEditsWorld("make tile maps");
        for (const TileKind& kind : map.kinds) {
            checkName(kind.tag, "tags");
            for (const Datum& datum : kind.data) checkName(datum.key, "data keys");
        }
    }
    void checkCreation(std::string_view name, Optional<PlayerId> owner) const {
        checkName(name);
        if (owner.value_or(sender_.id) != sender_.id) forbid("only admins create for others");
    }

    /// `id` is zero for something new.
    void checkGameData(Id id, PlayerId owner, Optional<std::string_view> tag,
                       const GameData& data) const {
        if (tag) {
            checkName(*tag, "tags");
            checkName(tagOf(world_, id), "tags");
        }
        for (const Datum& datum : data) checkName(datum.key, "data keys");
        checkQuota(owner, {.data = dataGained(world_, id, data)});
    }

    void checkOwner(Id id) const {
        const PlayerId owner = ownerOf(world_, findEntity(world_, id));
        if (!hasAccess(world_, sender_, owner))
            forbid(describe(world_, id) + " belongs to " + playerOf(owner).label());
    }
    Slot usable(EntityType type, const Ref& ref) const {
        const Slot slot = slotOf(world_, type, ref);
        checkOwner(findId(world_, type, ref));
        return slot;
    }
    /// The level stays as it is, even where players may act on all that moves.
    Slot changeableBody(const Ref& ref) const {
        const Slot slot = usable(EntityType::body, ref);
        const Body& body = world_.state.bodies[slot];
        if (body.owner != sender_.id && body.type != BodyType::dynamic) {
            checkEditsWorld("change another's static or kinematic body");
        }
        return slot;
    }
    void checkJointAndEnds(const Ref& ref) const {
        const Joint& joint = world_.state.joints[usable(EntityType::joint, ref)];
        if (joint.bodyA != groundSlot) checkOwner(world_.state.bodies[joint.bodyA].id);
        checkOwner(world_.state.bodies[joint.bodyB].id);
    }

    Assembly changeableAssembly(const Ref& ref) const {
        Assembly assembly = assemblyAround(world_, ref);
        for (const Id body : assembly.bodies) changeableBody(body);
        for (const Id joint : assembly.joints) checkOwner(joint);
        return assembly;
    }

    /// `owner` is to gain `more`, and may then fill one part in `parts` of each quota.
    void checkQuota(PlayerId owner, const Usage& more, std::uint32_t parts = 1) const {
        const Usage& used = world_.cache.game.usage[playerSlot(world_, owner)];
        const auto check = [&](std::uint64_t has, std::uint64_t gains, std::uint32_t quota,
                               const char* what) {
            if (gains == 0) return;
            if (owner == hostPlayer) forbid("a player may not add to what the host owns");
            if (has + gains <= quota / parts) return;
            throw Error(ErrorCode::limit, playerOf(owner).label() + " would own " +
                                              std::to_string(has + gains) + ' ' + what +
                                              ", and the quota " + (parts > 1 ? "for gifts " : "") +
                                              "is " + std::to_string(quota / parts));
        };
        const auto checkType = [&](EntityType type, std::uint32_t quota, const char* what) {
            check(used[type], more[type], quota, what);
        };
        checkType(EntityType::body, settings_.maxBodiesPerPlayer, "bodies");
        checkType(EntityType::joint, settings_.maxJointsPerPlayer, "joints");
        checkType(EntityType::part, settings_.maxBodiesPerPlayer, "parts");
        checkType(EntityType::link, settings_.maxJointsPerPlayer, "links");
        check(used.shapes, more.shapes, settings_.maxShapesPerPlayer, "shapes");
        check(used.data, more.data,
              dataPerQuotaItem * (settings_.maxBodiesPerPlayer + settings_.maxJointsPerPlayer),
              "data values");
    }

    const Simulation& world_;
    const WorldTuning& settings_;
    const Player& sender_;
};
// NOLINTEND(modernize-use-nodiscard)

}  // namespace

bool hasAccess(const Memory& world, const Player& player, PlayerId owner) {
    const WorldTuning& settings = world.state.settings();
    if (owner == player.id || settings.playersEditOthers) return true;
    return settings.playersEditTeam && player.team != 0 &&
           world.state.players[playerSlot(world, owner)].team == player.team;
}

void authorize(const Simulation& world, PlayerId sender, const Operation& operation) {
    if (sender == hostPlayer) return;
    const Player& player = world.state.players[playerSlot(world, sender)];
    if (player.role == Role::spectator) forbid("a spectator may change nothing");
    if (std::holds_alternative<Join>(operation) || std::holds_alternative<Leave>(operation)) {
        forbid(hostOnly);
    }
    if (player.role == Role::player) std::visit(PlayerRules(world, player), operation);
}

}  // namespace pawl
