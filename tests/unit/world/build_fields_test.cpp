// Every field of every operation is either shown here to meet the build rules, or listed as
// harmless. So a new field fails this test until someone has decided which it is.
#include <map>
#include <set>
#include <sstream>

#include "pawl/protocol/json.hpp"
#include "support/match.hpp"

namespace pawl::match {
namespace {

using protocol::TypeInfo;
using protocol::typeOf;

/// Members in JSON that the rules refuse.
struct Breach {
    /// The fields that it shows to be vetted, with spaces between.
    std::string fields;
    std::string json;
    /// The rule that the refusal names. If it is a power, that alone lets the breach through.
    std::string rule;
};

struct Vetted {
    const TypeInfo* type;
    /// A command, with $ where a breach goes.
    std::string command;
    std::string harmless;
    std::vector<Breach> breaches{};
};

constexpr const char* strictRoom = R"({
    "gravity": [0, 0], "players_edit_world": true,
    "build_rules": {
        "body_types": ["dynamic", "static"], "shape_types": ["circle", "polygon", "capsule", "chain"],
        "joint_types": ["distance", "revolute", "wheel", "weld", "motor", "gear", "line", "mouse",
                        "pulley"],
        "part_types": ["pulley"], "link_types": ["belt"], "min_shape_size": 0.1,
        "max_shape_size": 2, "max_body_radius": 2, "max_joint_reach": 3, "max_density": 5,
        "max_mass": 9, "max_friction": 1, "max_damping": 1, "max_speed": 5, "max_spin": 5,
        "max_motor_speed": 5, "max_motor_effort": 5, "max_spring_hertz": 20, "max_ratio": 4,
        "max_impulse": 5, "max_angular_impulse": 5, "max_force": 5, "max_torque": 5,
        "regions": [{"lower": [-9, -9], "upper": [9, 9]}]},
    "bodies": [{"name": "map", "tile_map": {"width": 40, "height": 40, "kinds": [{}]}},
               {"name": "a", "shapes": [{"type": "circle", "radius": 0.4}]},
               {"name": "b", "position": [1, 0], "shapes": [{"type": "circle", "radius": 0.4}]},
               {"name": "far", "position": [20, 0], "shapes": [{"type": "circle", "radius": 0.4}]}],
    "joints": [{"name": "j", "type": "revolute", "body_a": "a", "body_b": "b", "anchor": [1, 0]}],
    "parts": [{"name": "pa", "body": "a", "radius": 0.2}, {"name": "pb", "body": "b", "radius": 0.2},
              {"name": "far", "body": "far", "radius": 0.2},
              {"name": "lever", "type": "switch", "body": "a"}]})";

std::vector<Vetted> vettedShapes() {
    const std::string round = R"("type": "circle", "radius": 0.2, )";
    const std::string shape = R"({"op": "add_shape", "body": "a", "shape": {$}})";
    const std::string disc = R"({"op": "add_shape", "body": "a", "shape": {)" + round;
    return {{&typeOf<ShapeDef>(),
             shape,
             "angle loop two_sided",
             {{"type", R"("type": "segment", "b": [1, 0])", "shape_types"},
              {"radius", R"("type": "circle", "radius": 0.01)", "min_shape_size"},
              {"center", round + R"("center": [2, 0])", "max_body_radius"},
              {"half_extents", R"("type": "box", "half_extents": [1, 1])", "max_shape_size"},
              {"a b", R"("type": "capsule", "radius": 0.1, "a": [-1, 0], "b": [1, 0])",
               "max_shape_size"},
              {"vertices", R"("type": "chain", "vertices": [[0, 0], [3, 0]])", "max_shape_size"},
              {"density", round + R"("density": 6)", "max_density"},
              {"friction", round + R"("friction": 2)", "max_friction"},
              {"rolling_resistance", round + R"("rolling_resistance": 2)", "max_friction"},
              {"restitution", round + R"("restitution": 1.01)", "extra_bounce"},
              {"surface_speed", round + R"("surface_speed": 1)", "conveyor"},
              {"sensor", round + R"("sensor": true)", "sensor"},
              {"one_way", round + R"("one_way": true)", "one_way"},
              {"category", round + R"("category": 2)", "filter"},
              {"mask", round + R"("mask": 2)", "filter"},
              {"group", round + R"("group": -1)", "filter"},
              {"fluid", round + R"("fluid": {})", "fluid"},
              {"force_area", round + R"("force_area": {})", "force_area"}}},
            // Their powers allow the rest.
            {&typeOf<FluidDef>(),
             disc + R"("fluid": {$}}})",
             "drag damping",
             {{"density", R"("density": 6)", "max_density"},
              {"flow", R"("flow": [6, 0])", "max_speed"}}},
            {&typeOf<ForceAreaDef>(),
             disc + R"("force_area": {$}}})",
             "gravity attraction center surface_radius replaces_gravity",
             {{"wind", R"("wind": [6, 0])", "max_speed"},
              {"air_density", R"("wind": [1, 0], "air_density": 6)", "max_density"}}}};
}

std::vector<Vetted> vettedBodies() {
    const std::string shapes = R"("shapes": [{"type": "circle", "radius": 0.2}], )";
    const std::string change = R"({"op": "set_body", "body": "a", $})";
    const Breach tag{"tag", R"("tag": "t")", "tags"};
    const Breach data{"data", R"("data": {"k": 1})", "data"};
    const Breach huge{"shapes", R"("shapes": [{"type": "circle", "radius": 9}])", "max_shape_size"};
    return {{&typeOf<BodySettings>(),
             change,
             "",
             {{"type", R"("type": "kinematic")", "body_types"},
              {"position", R"("position": [0, 1])", "teleport"},
              {"angle", R"("angle": 1)", "teleport"},
              {"velocity", R"("velocity": [0, 1])", "push"},
              {"spin", R"("spin": 1)", "push"},
              {"mass", R"("mass": 4)", "max_density"},
              {"inertia", R"("inertia": 4)", "max_mass"},
              {"center_of_mass", R"("center_of_mass": [0, -1])", "center_of_mass"},
              {"linear_damping", R"("linear_damping": 2)", "max_damping"},
              {"angular_damping", R"("angular_damping": 2)", "max_damping"},
              {"gravity_scale", R"("gravity_scale": 0.99)", "gravity_scale"},
              {"fixed_rotation", R"("fixed_rotation": true)", "fixed_rotation"},
              {"bullet", R"("bullet": true)", "bullet"},
              {"awake", R"("awake": false)", "freeze"},
              {"character", R"("character": {})", "characters"}}},
            // Its power allows the rest.
            {&typeOf<CharacterSettings>(),
             R"({"op": "set_body", "body": "a", "character": {$}})",
             "acceleration air_control air_braking max_slope step_height coyote_time jump_buffer "
             "slippery_friction player move_channel jump_button drop_button enabled jump_cut",
             {{"speed", R"("speed": 6)", "max_speed"},
              {"jump_speed", R"("jump_speed": 6)", "max_speed"},
              {"swim_speed", R"("swim_speed": 6)", "max_speed"}}},
            {&typeOf<BodySettings>(),
             R"({"op": "set_body", "body": "far", $})",
             "",
             {{"enabled", R"("enabled": false)", "freeze"}}},
            {&typeOf<BodyDef>(),
             R"({"op": "create_body", $})",
             "id name owner",
             {{"settings", shapes + R"("bullet": true)", "bullet"},
              {"settings", shapes + R"("enabled": false)", "freeze"},
              {"shapes", R"("shapes": [])", "no_area"},
              huge,
              {tag.fields, shapes + tag.json, tag.rule},
              {data.fields, shapes + data.json, data.rule}}},
            {&typeOf<SetBody>(),
             change,
             "body name",
             {{"settings", R"("spin": 1)", "push"}, huge, tag, data}},
            {&typeOf<AddShape>(),
             R"({"op": "add_shape", "shape": {"type": "circle", "radius": 0.2}, $})",
             "",
             {{"body shape", R"("body": "far")", "regions"}}},
            {&typeOf<RemoveShape>(),
             R"({"op": "remove_shape", $})",
             "",
             {{"body shape", R"("body": "a", "shape": 0)", "no_area"}}}};
}

std::vector<Vetted> vettedTiles() {
    const std::string map = R"({"op": "create_body", "tile_map": {)";
    const std::string radius = "max_body_radius";
    return {
        {&typeOf<BodyDef>(),
         R"({"op": "create_body", $})",
         "",
         {{"tile_map", R"("tile_map": {"rows": ["."]})", "tiles"}}},
        {&typeOf<TileMapDef>(),
         map + "$}}",
         "tiles",
         {{"tile_size", R"("rows": ["."], "tile_size": [3, 1])", radius},
          {"width", R"("width": 3, "height": 1)", radius},
          {"height", R"("width": 1, "height": 3)", radius},
          {"rows", R"("rows": ["..."])", radius},
          {"kinds", R"("rows": ["."], "kinds": [{"shapes": [{"type": "circle", "radius": 0.01}]}])",
           "min_shape_size"}}},
        {&typeOf<TileKind>(),
         map + R"("rows": ["."], "kinds": [{$}]}})",
         "symbol",
         {{"shapes", R"("shapes": [{"type": "circle", "radius": 0.2, "sensor": true}])", "sensor"},
          {"tag", R"("tag": "t")", "tags"},
          {"data", R"("data": {"k": 1})", "data"}}},
        {&typeOf<SetTiles>(),
         R"({"op": "set_tiles", "body": "map", $})",
         "body",
         {{"tile", R"("tile": 1)", "tiles"},
          {"x", R"("x": 9)", "regions"},
          {"y", R"("y": 9)", "regions"},
          {"width", R"("width": 10)", "regions"},
          {"height", R"("height": 10)", "regions"}}}};
}

std::vector<Vetted> vettedJoints() {
    const std::string weld = R"("type": "weld", "anchor": [1, 0], )";
    const std::string pin = R"("type": "revolute", "anchor": [1, 0], )";
    const std::string wheel = R"("type": "wheel", "enable_spring": true, "spring_hertz": 4, )";
    const std::string motor = R"("type": "motor", "max_force": 1, "max_torque": 1, )";
    const std::string hoist = R"("type": "pulley", "ground_a": [0, 1], )";
    const std::string ends = R"("body_a": "a", "body_b": "b", )";
    const std::string reach = "max_joint_reach";
    return {
        {&typeOf<JointSettings>(),
         R"({"op": "create_joint", )" + ends + "$}",
         // `max_break_force` and `max_break_torque` would refuse every other case here.
         "break_force break_torque angular_offset phase tooth spring_damping_ratio "
         "constraint_damping_ratio linear_spring_damping_ratio angular_spring_damping_ratio "
         "connected_collision enable_motor slack solver attachment",
         {{"target", R"("type": "mouse", "max_force": 1, "target": [9, 0])", reach},
          {"ground_a ground_b", hoist + R"("ground_b": [1, 8])", reach},
          {"total_length", hoist + R"("ground_b": [1, 1], "total_length": 9)", reach},
          {"linear_offset", motor + R"("linear_offset": [5, 0])", reach},
          {"reference_angle", weld + R"("reference_angle": 1)", "rerig"},
          {"ratio", R"("type": "gear", "ratio": 5)", "max_ratio"},
          {"length", R"("type": "distance", "length": 4)", reach},
          {"min_length", R"("type": "distance", "min_length": 4)", reach},
          {"max_length", R"("type": "distance", "max_length": 4)", reach},
          {"enable_spring", R"("type": "distance", "enable_spring": true, "spring_hertz": 0)",
           reach},
          {"anchor_a", R"("type": "distance", "anchor_a": [3.5, 0])", reach},
          {"anchor_b", R"("type": "distance", "anchor_b": [-3.5, 0])", reach},
          {"axis", wheel + R"("axis": [0, 1])", "rerig"},
          {"spring_offset", wheel + R"("spring_offset": 4)", reach},
          {"enable_limit lower", wheel + R"("enable_limit": true, "lower": -4, "upper": 1)", reach},
          {"upper", R"("type": "line", "lower": 0, "upper": 4)", reach},
          {"spring_hertz", pin + R"("spring_hertz": 30)", "max_spring_hertz"},
          {"constraint_hertz", pin + R"("constraint_hertz": 30)", "max_spring_hertz"},
          {"linear_spring_hertz", weld + R"("linear_spring_hertz": 30)", "max_spring_hertz"},
          {"angular_spring_hertz", weld + R"("angular_spring_hertz": 30)", "max_spring_hertz"},
          {"motor_speed", pin + R"("motor_speed": 6)", "max_motor_speed"},
          {"max_motor_effort", pin + R"("max_motor_effort": 6)", "max_motor_effort"},
          {"max_force", R"("type": "motor", "max_torque": 1)", "max_motor_effort"},
          {"max_torque", R"("type": "motor", "max_force": 1)", "max_motor_effort"}}},
        {&typeOf<JointDef>(),
         R"({"op": "create_joint", $})",
         "id name owner",
         {{"type", ends + R"("type": "filter")", "joint_types"},
          {"type", ends + R"("type": "mouse", "max_force": 1)", "fixed_world"},
          {"body_a", weld + R"("body_b": "b")", "fixed_world"},
          {"body_b", weld + R"("body_a": "a", "body_b": "far")", reach},
          {"anchor", ends + R"("type": "weld", "anchor": [0, 5])", reach},
          {"settings", ends + pin + R"("motor_speed": 6)", "max_motor_speed"},
          {"tag", ends + weld + R"("tag": "t")", "tags"},
          {"data", ends + weld + R"("data": {"k": 1})", "data"}}},
        {&typeOf<SetJoint>(),
         R"({"op": "set_joint", "joint": "j", $})",
         "joint",
         {{"settings", R"("reference_angle": 0.01)", "rerig"},
          {"tag", R"("tag": "")", "tags"},
          {"data", R"("data": {"k": null})", "data"}}},
        {&typeOf<BindControl>(),
         R"({"op": "bind_control", "joint": "j", $})",
         "joint channel",
         {{"scale", R"("scale": 6)", "max_motor_speed"}}}};
}

std::vector<Vetted> vettedRest() {
    const auto push = [](const TypeInfo& type, const std::string& field, const std::string& small,
                         const std::string& large, const std::string& rule) {
        return Vetted{
            &type,
            R"({"op": ")" + std::string(type.op) + R"(", "body": "a", ")" + field + "\": $}",
            "body",
            {{field, small, "push"}, {field, large, rule}}};
    };
    std::vector<Vetted> all{
        push(typeOf<ApplyImpulse>(), "impulse", "[0, 1]", "[0, 6]", "max_impulse"),
        push(typeOf<ApplyForce>(), "force", "[0, 1]", "[0, 6]", "max_force"),
        push(typeOf<ApplyAngularImpulse>(), "impulse", "1", "6", "max_angular_impulse"),
        push(typeOf<ApplyTorque>(), "torque", "1", "6", "max_torque"),
        {&typeOf<PartDef>(),
         R"({"op": "create_part", $})",
         "id name layer pressed",
         {{"type", R"("body": "b", "type": "switch")", "part_types"},
          {"body", R"("body": "far", "radius": 0.2, "layer": 1)", "regions"},
          {"radius", R"("body": "b", "radius": 2, "layer": 1)", "max_shape_size"}}},
        {&typeOf<LinkDef>(),
         R"({"op": "create_link", $})",
         "id name joint crossed",
         {{"type", R"("type": "switch_to_motor", "part_a": "lever", "joint": "j")", "link_types"},
          {"part_a", R"("part_a": "far", "part_b": "pb")", "regions"},
          {"part_b", R"("part_a": "pa", "part_b": "far")", "regions"},
          {"max_drift", R"("part_a": "pa", "part_b": "pb", "max_drift": 4)", "max_joint_reach"}}},
        {&typeOf<Explode>(),
         R"({"op": "explode", $})",
         "",
         {{"center radius falloff impulse_per_meter mask", R"("radius": 1)", "edit_world"}}},
        {&typeOf<SetValue>(),
         R"({"op": "set_value", $})",
         "",
         {{"key value", R"("key": "k")", "edit_world"}}},
        {&typeOf<SetWorld>(),
         R"({"op": "set_world", $})",
         "",
         {{"settings", R"("sleep": true)", "edit_world"}}},
        {&typeOf<PlaceBlueprint>(),
         R"({"op": "place_blueprint", "blueprint": {"bodies": [{"position": [8, 8],
             "shapes": [{"type": "circle", "radius": 0.2}]}]}, $})",
         "name_prefix owner",
         {{"blueprint position", R"("position": [1, 0])", "regions"},
          {"angle", R"("angle": 0.7)", "regions"}}},
        // Each item is placed as the operation that it is.
        {&typeOf<Blueprint>(), "", "bodies joints parts links controls"},
        {&typeOf<DestroyBody>(), "", "body"},
        {&typeOf<DestroyJoint>(), "", "joint"},
        {&typeOf<DestroyPart>(), "", "part"},
        {&typeOf<DestroyLink>(), "", "link"},
        {&typeOf<DestroyAssembly>(), "", "body"},
        {&typeOf<TransferAssembly>(), "", "body owner"},
        {&typeOf<MoveCharacter>(), "", "body move jump drop"},
        {&typeOf<DropThrough>(), "", "body"},
        {&typeOf<PressSwitch>(), "", "part pressed"},
        {&typeOf<SetControl>(), "", "channel value in_turn"},
        {&typeOf<SetInput>(), "", "buttons presses aim data"},
        {&typeOf<PostGameMessage>(), "", "channel data"}};
    all[0].breaches.push_back({"point", R"([0, 1], "point": [6, 0])", "max_angular_impulse"});
    all[1].breaches.push_back({"point", R"([0, 1], "point": [6, 0])", "max_torque"});
    return all;
}

std::vector<Vetted> everythingVetted() {
    std::vector<Vetted> all;
    for (const auto& some :
         {vettedShapes(), vettedBodies(), vettedTiles(), vettedJoints(), vettedRest()})
        all.insert(all.end(), some.begin(), some.end());
    return all;
}

/// `path` says how an operation reaches the type.
void expectAllDecided(const TypeInfo& type, const std::string& path,
                      const std::map<const TypeInfo*, std::set<std::string>>& decided) {
    // No player may send these, or they are judged whole.
    const std::set<const TypeInfo*> whole{&typeOf<Join>(),          &typeOf<Leave>(),
                                          &typeOf<RaiseSignal>(),   &typeOf<SetBuildRules>(),
                                          &typeOf<WorldSettings>(), &typeOf<Ref>(),
                                          &typeOf<Datum>()};
    if (whole.contains(&type)) return;
    for (const TypeInfo* inner : type.inner)
        expectAllDecided(*inner, path + std::string(inner->op), decided);
    for (const protocol::FieldInfo& field : type.fields) {
        const std::string name(field.name);
        EXPECT_TRUE(decided.contains(&type) && decided.at(&type).contains(name))
            << path << ' ' << name << " must be vetted in sim/game/building, or listed as harmless";
        expectAllDecided(*field.type, path + ' ' + std::string(field.name), decided);
    }
}

TEST(BuildFields, EveryFieldIsVettedOrListedAsHarmless) {
    std::map<const TypeInfo*, std::set<std::string>> decided;
    for (const Vetted& each : everythingVetted()) {
        std::string names = each.harmless;
        for (const Breach& breach : each.breaches) names += ' ' + breach.fields;
        std::istringstream words(names);
        for (std::string name; words >> name;) decided[each.type].insert(name);
    }
    expectAllDecided(typeOf<Operation>(), "", decided);
}

/// Ann owns all that is in the room.
Match strictMatch(const std::vector<BuildPower>& powers, bool hasRules = true) {
    protocol::Scene scene = protocol::readScene(strictRoom, "room");
    for (Operation& operation : scene.setup) {
        if (auto* body = std::get_if<BodyDef>(&operation)) body->owner = ann;
        if (auto* joint = std::get_if<JointDef>(&operation)) joint->owner = ann;
        if (auto* stated = std::get_if<SetBuildRules>(&operation); stated && stated->rules)
            stated->rules->powers = powers;
    }
    if (!hasRules) scene.setup.emplace_back(SetBuildRules{});
    return Match(scene.settings, scene.setup);
}

TEST(BuildFields, EachBreachIsRefusedByItsRuleAlone) {
    for (const Vetted& each : everythingVetted()) {
        for (const Breach& breach : each.breaches) {
            std::string json = each.command;
            json.replace(json.find('$'), 1, breach.json);
            SCOPED_TRACE(json);
            const Operations operations = protocol::readCommand(json, "case").command.operations;
            std::vector<BuildPower> own;
            std::vector<BuildPower> others;
            for (std::size_t index = 0; index < namesOf(BuildPower{}).size(); ++index) {
                const auto power = static_cast<BuildPower>(index);
                (nameOf(power) == breach.rule ? own : others).push_back(power);
            }
            const Outcome outcome = strictMatch(others).refuse(ann, operations);
            EXPECT_NE(outcome.message.rfind('"' + breach.rule + '"'), std::string::npos)
                << outcome.message;
            if (!own.empty()) others.push_back(own.front());
            strictMatch(others, !own.empty()).accept(ann, operations);
        }
    }
}

}  // namespace
}  // namespace pawl::match
