// Compilers order the arguments of a call and the operands of a sum differently, so no expression
// here draws twice, but for braced lists and short circuits.
#include "support/random_commands.hpp"

#include <algorithm>

namespace pawl {
namespace {

constexpr std::uint32_t crowdedBodies = 40;

/// Fills operations through their field lists, so a new field is covered as soon as it is listed.
struct Dice {
    std::uint64_t& state;
    std::uint32_t extremePercent;
    const std::vector<JointSettings>& jointSettings;
    const World& world;

    /// Knuth's MMIX generator, of which only the high bits are used.
    std::uint32_t below(std::size_t bound) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        return static_cast<std::uint32_t>(((state >> 32) * bound) >> 32);
    }
    bool percent(std::uint32_t chance) { return below(100) < chance; }
    bool mistake() { return below(300) == 0; }
    double between(double low, double high) { return low + (high - low) * below(4097) / 4096; }
    template <class List>
    auto oneOf(const List& list) {
        return list[below(list.size())];
    }

    double number(Range range) {
        const double low = std::max(range.min, -1e30);
        const double high = std::min(range.max, 1e30);
        if (mistake()) return percent(50) ? std::numeric_limits<double>::quiet_NaN() : 2 * high;
        if (!percent(extremePercent)) return between(std::max(low, -4.0), std::min(high, 4.0));
        const double top = range.orInfinite ? std::numeric_limits<double>::infinity() : high;
        return oneOf(std::array{low, high, top, low / 1024, high / 1024, 0.0, -0.0, 1e-3, 1e-40});
    }

    template <class T>
    void fill(T& value, std::string_view name, Range range) {
        if constexpr (HasFields<T>) {
            fillFields(value);
        } else if constexpr (std::is_enum_v<T>) {
            // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): bad on purpose.
            value = static_cast<T>(mistake() ? 200 : below(namesOf(T{}).size()));
        } else if constexpr (std::is_same_v<T, bool>) {
            value = percent(name == "sensor"    ? 10
                            : name == "one_way" ? 20
                            : name == "enabled" ? 75
                                                : 50);
        } else if constexpr (std::is_floating_point_v<T>) {
            value = static_cast<T>(number(range));
        } else if (name == "max_work_per_player") {
            // From what one command costs to what a few dozen bodies do.
            value = static_cast<T>(percent(30) ? 0 : 1000U << below(8));
        } else if (name.starts_with("max_")) {
            value = static_cast<T>(below(30));
        } else if (name != "mask" || percent(10)) {
            value = static_cast<T>(static_cast<T>(below(6)) - (std::is_signed_v<T> ? 3 : 0));
        }
    }
    template <class T>
    void fill(Optional<T>& value, std::string_view name, Range range) {
        if (percent(name == "tick_rate" ? 2 : name == "tile_map" ? 8 : 20))
            fill(value.emplace(), name, range);
    }
    template <class T>
    void fill(Vector2<T>& value, std::string_view name, Range range) {
        fill(value.x, name, range);
        fill(value.y, name, range);
    }
    template <class T>
    void fill(std::vector<T>& items, std::string_view name, Range range) {
        items.resize(oneOf(std::array{0U, 1U, 1U, 1U, 1U, 2U, 3U}));
        for (T& item : items) fill(item, name, range);
    }
    void fill(std::string& text, std::string_view name, Range /*range*/) {
        // Tags are few, so that bodies share them.
        if (name == "key" || percent(30))
            text = 'n' + std::to_string(below(name == "tag" ? 3 : 30));
        if (mistake()) text += "\xC0";
    }
    void fill(Id& id, std::string_view /*name*/, Range /*range*/) {
        if (percent(3)) id = {below(5), below(200)};
    }
    void fill(Ref& ref, std::string_view name, Range range) {
        EntityType type = EntityType::body;
        for (const EntityType each : {EntityType::joint, EntityType::part, EntityType::link}) {
            if (name.starts_with(nameOf(each))) type = each;
        }
        const std::vector<Id> ids = world.list(type);
        if (!ids.empty() && !percent(name == "body_a" ? 25 : 3)) ref = oneOf(ids);
        if (ref.empty()) fill(ref.id, name, range);
        if (ref.id && !world.name(ref.id).empty() && percent(50)) ref = world.name(ref.id);
    }
    void fill(ShapeDef& shape, std::string_view /*name*/, Range /*range*/) {
        fillFields(shape);
        if (percent(80)) shape.radius /= 4;
        const bool hollow = shape.type == ShapeType::segment || shape.type == ShapeType::chain;
        if (percent(hollow ? 98 : 60)) {
            shape.fluid.reset();
            shape.forceArea.reset();
        }
        // Points of a parabola, in order, are convex.
        const double scale = number(ranges::size) / 32;
        shape.vertices.clear();
        for (int x = -6; x <= 6; x += 2 + static_cast<int>(below(4))) {
            shape.vertices.push_back(
                {static_cast<float>(x * scale * 4), static_cast<float>(x * x * scale)});
        }
    }
    void fill(Datum& datum, std::string_view name, Range range) {
        // Two statements, since compilers evaluate the sides of a + in either order.
        datum.key = percent(5) ? "@k" : "k";
        datum.key += std::to_string(below(40));
        const std::uint32_t type = below(7);
        if (type == 0 || mistake()) datum.boolean = percent(50);
        if (type == 1)
            datum.integer = oneOf(std::array<std::int64_t, 4>{0, 3, INT64_MIN, INT64_MAX});
        if (type == 2) datum.real = number(range);
        if (type == 3) fill(datum.text.emplace(), name, range);
        if (type == 4) fill(datum.id.emplace(), name, range);
    }
    void fill(TileMapDef& map, std::string_view name, Range range) {
        fillFields(map);
        if (percent(5)) return;
        const auto side = static_cast<float>(oneOf(std::array{0.3, 0.5, 1.0, 2.0}));
        const Vec2 half{side / 2, side / 2};
        map = {.tileSize = Vec2{side, side}, .width = 1 + below(40), .height = 1 + below(20)};
        map.kinds.resize(3);
        for (TileKind& kind : map.kinds) {
            ShapeDef& shape = kind.shapes.emplace_back();
            fillFields(shape);
            shape.type = percent(70) ? ShapeType::box : ShapeType::polygon;
            shape.center = shape.halfExtents = half;
            shape.radius = shape.angle = 0;
            shape.vertices = {{0, 0}, {side, 0}, {side, side}};
            fill(kind.tag, "tag", range);
            if (percent(20)) fill(kind.data.emplace_back(), name, range);
        }
        map.tiles.resize(std::size_t{map.width} * map.height);
        std::uint16_t tile = 0;
        for (std::uint16_t& each : map.tiles) {
            if (percent(20)) tile = static_cast<std::uint16_t>(percent(60) ? 0 : 1 + below(3));
            each = tile;
        }
    }
    void fill(Blueprint& blueprint, std::string_view /*name*/, Range range) {
        Ref root;
        fill(root, "body", range);
        if (world.find(EntityType::body, root)) blueprint = world.blueprint(root);
        if (percent(10) && !blueprint.bodies.empty()) blueprint.bodies.pop_back();
    }
    template <class T>
    void fillFields(T& record) {
        forEachField<T>(
            [&](const auto& each) { fill(record.*each.member, each.name, each.range); });
    }

    // Fields drawn one by one seldom suit each other, so most operations are then made plausible.
    template <class Op>
    void mend(Op& /*op*/) {}
    void mend(SetTiles& op) {
        for (const Id id : world.list(EntityType::body)) {
            if (world.hasTileMap(id) && percent(70)) op.body = id;
        }
        op.width = 1 + below(4);
        op.height = 1 + below(3);
        op.tile = below(4);
    }
    void mend(BodyDef& def) {
        if (def.tileMap && def.settings.type == BodyType::dynamic) def.settings.type.reset();
        if (!def.settings.position) def.settings.position = Point{between(-8, 8), between(0, 8)};
    }
    void mend(JointDef& def) {
        keepSettingsOf(def.type, def.settings);
        JointSettings& settings = def.settings;
        if (settings.anchorA || settings.anchorB) def.anchor.reset();
        if (def.type == JointType::ratchet) settings.tooth = number(ranges::scale);
        if (def.type != JointType::pulley) return;
        fill(settings.groundA.emplace(), {}, ranges::position);
        fill(settings.groundB.emplace(), {}, ranges::position);
    }
    void mend(MoveCharacter& op) {
        std::vector<Id> ids = world.list(EntityType::body);
        std::erase_if(ids, [&](Id id) { return !world.character(id); });
        if (!ids.empty()) op.body = oneOf(ids);
    }
    void mend(SetJoint& op) {
        if (world.find(EntityType::joint, op.joint))
            keepSettingsOf(world.jointDef(op.joint).type, op.settings);
    }
    static void mend(PartDef& def) {
        def.layer = 0;
        if (def.type == PartType::pulley) def.pressed = false;
        if (def.type == PartType::button) def.radius = 0;
    }
    void mend(LinkDef& def) {
        if (!world.find(EntityType::part, def.partA)) return;
        const bool isBelt = world.partDef(def.partA).type == PartType::pulley;
        def.type = isBelt ? LinkType::belt : LinkType::switchToMotor;
        (isBelt ? def.joint : def.partB) = {};
        def.crossed = isBelt && percent(20);
    }
    void mend(SetBuildRules& op) {
        if (!op.rules) return;
        for (BuildRegion& region : op.rules->regions) region.upper = {20, 20};
        if (percent(50))
            op.rules->powers = {BuildPower::push, BuildPower::filter, BuildPower::data};
    }
    void mend(Join& op) {
        if (!world.player(op.player)) op.player = world.lastPlayerId() + 1;
    }
    void keepSettingsOf(JointType type, JointSettings& settings) const {
        const auto index = static_cast<std::size_t>(type);
        if (index >= jointSettings.size()) return;
        forEachField<JointSettings>([&](const auto& each) {
            if (!(jointSettings[index].*each.member)) (settings.*each.member).reset();
        });
    }

    template <std::size_t... Index>
    Operation anyOperation(std::index_sequence<Index...> /*all*/) {
        const std::array<Operation, sizeof...(Index)> blanks{
            Operation(std::in_place_index<Index>)...};
        return oneOf(blanks);
    }
    Operation operation() {
        Operation made = anyOperation(std::make_index_sequence<std::variant_size_v<Operation>>{});
        if (percent(35)) {
            made = oneOf(std::array<Operation, 7>{BodyDef{}, BodyDef{}, JointDef{}, JointDef{},
                                                  PartDef{}, LinkDef{}, BindControl{}});
        }
        const bool grows =
            std::holds_alternative<BodyDef>(made) || std::holds_alternative<PlaceBlueprint>(made);
        if (grows && world.counts().bodies > crowdedBodies) made = DestroyBody{};
        std::visit(
            [&](auto& op) {
                fillFields(op);
                if (percent(95)) mend(op);
            },
            made);
        return made;
    }

    Command command() {
        Command made;
        if (percent(45)) made.player = 1 + below(world.lastPlayerId() + 1);
        if (percent(70))
            made.sequence =
                world.player(made.player).value_or(PlayerState{}).lastSequence + below(10);
        made.operations.resize(oneOf(std::array{0U, 1U, 1U, 1U, 1U, 1U, 2U, 2U, 4U}));
        for (Operation& each : made.operations) each = operation();
        return made;
    }
};

}  // namespace

RandomCommands::RandomCommands(std::uint64_t seed, std::uint32_t extremePercent)
    : state_(seed * 0x9E3779B97F4A7C15), extremePercent_(extremePercent) {
    for (std::size_t index = 0; index < namesOf(JointType{}).size(); ++index) {
        JointDef def{.name = "joint", .type = static_cast<JointType>(index), .bodyB = "body"};
        if (def.type == JointType::ratchet) def.settings.tooth = 1;
        if (def.type == JointType::pulley) def.settings.groundA = def.settings.groundB = Point{};
        const World sample({}, std::vector<Operation>{BodyDef{.name = "body"}, def});
        jointSettings_.push_back(sample.jointDef("joint").settings);
    }
}

std::vector<Operation> RandomCommands::setup() {
    return {BodyDef{.settings = {.type = BodyType::fixed, .position = Point{0, -3}},
                    .shapes = {{.type = ShapeType::box, .halfExtents = {50, 1}}}},
            Join{.player = 1, .role = Role::admin}, Join{.player = 2, .team = 1},
            Join{.player = 3, .team = 1}, Join{.player = 4}};
}

std::vector<Command> RandomCommands::next(const World& world) {
    Dice dice{state_, extremePercent_, jointSettings_, world};
    // Lulls let things come to rest, and controls time out.
    const bool lull = world.tick() % 200 >= 150;
    std::vector<Command> commands(lull ? 0 : dice.below(8));
    for (Command& command : commands) command = dice.command();
    return commands;
}

}  // namespace pawl
