#include "support/rough_builds.hpp"

#include <algorithm>

#include "simnet/random.hpp"

namespace pawl {
namespace {

/// One tick of a build.
class Site {
public:
    Site(const RoughPlan& plan, const World& world, Tick age)
        : plan_(plan), world_(world), age_(age), random_(plan.seed * 1000 + age) {}

    std::vector<Command> commands;

    [[nodiscard]] bool isFirstTick() const { return age_ == 0; }
    [[nodiscard]] Tick age() const { return age_; }
    [[nodiscard]] const World& world() const { return world_; }
    /// `most` at the full size.
    [[nodiscard]] int scaled(int most) const {
        return std::max(2, static_cast<int>(most * plan_.size));
    }
    [[nodiscard]] std::string name(int number) const {
        return "rough" + std::to_string(plan_.player) + "_" + std::to_string(number);
    }
    [[nodiscard]] Point at(double x, double y) const {
        return {plan_.origin.x + x, plan_.origin.y + y};
    }
    /// The place of an item in rows of `columns`, from the floor up.
    [[nodiscard]] Point cell(int index, int columns, double pitch) const {
        const int row = index / columns;
        return at(index % columns * pitch, (row + 0.5) * pitch);
    }
    float spread(float most) { return most * random_.signedUnit(); }
    int below(int bound) { return bound > 0 ? random_.between(0, bound - 1) : 0; }

    void beginCommand() { commands.push_back({.player = plan_.player}); }
    void add(Operation operation) {
        if (commands.empty()) beginCommand();
        commands.back().operations.push_back(std::move(operation));
    }
    void addBody(int number, Point position, std::vector<ShapeDef> shapes,
                 BodySettings settings = {}) {
        settings.position = position;
        add(BodyDef{.name = name(number), .settings = settings, .shapes = std::move(shapes)});
    }
    /// A negative `a` is the fixed world.
    void addJoint(JointType type, int a, int b, Point anchor, const JointSettings& settings = {}) {
        add(JointDef{.type = type,
                     .bodyA = a < 0 ? Ref{} : Ref{name(a)},
                     .bodyB = name(b),
                     .anchor = anchor,
                     .settings = settings});
    }

private:
    const RoughPlan& plan_;
    const World& world_;
    Tick age_;
    simnet::Random random_;
};

ShapeDef ball(float radius, Vec2 center = {}) {
    return {.radius = radius, .center = center};
}

ShapeDef tile(float half, Vec2 center = {}) {
    return {.type = ShapeType::box, .center = center, .halfExtents = {half, half}};
}

ShapeDef octagon(float size) {
    ShapeDef shape{.type = ShapeType::polygon, .radius = size / 20};
    shape.vertices = {{5, 2}, {2, 5}, {-2, 5}, {-5, 2}, {-5, -2}, {-2, -5}, {2, -5}, {5, -2}};
    for (Vec2& vertex : shape.vertices) vertex = {vertex.x * size / 5, vertex.y * size / 5};
    return shape;
}

std::vector<ShapeDef> copies(int count, const ShapeDef& shape) {
    return {static_cast<std::size_t>(count), shape};
}

/// Copies of a ball or a tile, in a square around the body's origin.
std::vector<ShapeDef> lattice(int count, const ShapeDef& shape, float pitch) {
    int columns = 1;
    while (columns * columns < count) ++columns;
    std::vector<ShapeDef> shapes = copies(count, shape);
    for (int i = 0; i < count; ++i) {
        const int column = i % columns - columns / 2;
        const int row = i / columns - columns / 2;
        shapes[static_cast<std::size_t>(i)].center = {pitch * static_cast<float>(column),
                                                      pitch * static_cast<float>(row)};
    }
    return shapes;
}

JointSettings driven(float speed) {
    return {.motorSpeed = speed, .maxMotorEffort = 1e15F, .enableMotor = true};
}

constexpr BodySettings afloat{.gravityScale = 0};
constexpr BodySettings held{.type = BodyType::fixed};

// Shapes on one spot.

void heapOnOneBody(Site& site) {
    if (site.isFirstTick()) site.addBody(0, site.at(0, 2), copies(site.scaled(4000), ball(0.5F)));
}

void twoHeaps(Site& site) {
    if (!site.isFirstTick()) return;
    site.addBody(0, site.at(0, 2), copies(site.scaled(2800), ball(0.5F)));
    site.addBody(1, site.at(0, 2), copies(site.scaled(1200), ball(0.5F)));
}

void heapsDriftingTogether(Site& site) {
    if (!site.isFirstTick()) return;
    for (int i = 0; i < 8; ++i) {
        const auto x = static_cast<float>(2 * i - 7);
        site.addBody(i, site.at(x, 5), copies(site.scaled(500), octagon(0.5F)),
                     {.velocity = Vec2{-6 * x, 0}, .gravityScale = 0});
    }
}

void sleepingHeap(Site& site) {
    if (site.age() == 5) site.add(Explode{site.at(0, 4), 3, 0, 0.01F});
    if (!site.isFirstTick()) return;
    for (int i = 0; i < site.scaled(1000); ++i)
        site.addBody(i, site.at(0, 5), copies(4, {.radius = 0.5F, .group = -1}), {.awake = false});
}

void pinnedPolygons(Site& site) {
    if (!site.isFirstTick()) return;
    for (int i = 0; i < site.scaled(990); ++i) {
        site.addBody(i, site.at(0, 5), {octagon(0.5F)}, {.angle = site.spread(3)});
        site.addJoint(JointType::revolute, -1, i, site.at(0, 5));
    }
}

void sensorsOverBalls(Site& site) {
    if (!site.isFirstTick()) return;
    site.addBody(0, site.at(3, 3), copies(site.scaled(3000), {.radius = 5, .sensor = true}), held);
    for (int i = 1; i < site.scaled(1000); ++i)
        site.addBody(i, site.cell(i, 30, 0.25), {ball(0.1F)});
}

void ballsOnHeapedTiles(Site& site) {
    if (!site.isFirstTick()) return;
    site.addBody(0, site.at(5, 2), lattice(site.scaled(3000), tile(0.5F), 0.2F), held);
    for (int i = 1; i < site.scaled(1000); ++i)
        site.addBody(i, site.cell(320 + i, 40, 0.25), {tile(0.12F)});
}

// Contacts.

void densePile(Site& site) {
    if (!site.isFirstTick()) return;
    for (int i = 0; i < site.scaled(1000); ++i) {
        site.addBody(i, site.cell(i, 25, 0.9), lattice(4, tile(0.3F), 0.4F),
                     {.mass = i % 7 == 0 ? 1000.0F : 1.0F});
    }
}

void grindingLattices(Site& site) {
    if (!site.isFirstTick()) return;
    for (int i = 0; i < 2; ++i) {
        site.addBody(i, site.at(i, 30), lattice(site.scaled(2000), tile(0.2F), 0.4F), afloat);
        site.addJoint(JointType::revolute, -1, i, site.at(i, 30), driven(i == 0 ? 1 : -1));
    }
}

void limbsThroughPlatforms(Site& site) {
    if (!site.isFirstTick()) return;
    ShapeDef chain{.type = ShapeType::chain};
    for (int i = 0; i < site.scaled(2000); ++i) {
        const int layer = i / 2;
        chain.vertices.push_back({i % 2 == 0 ? 5.0F : -5.0F, 0.01F * static_cast<float>(layer)});
    }
    site.addBody(0, site.at(0, 1), {chain}, held);
    for (int i = 1; i < site.scaled(32); ++i)
        site.addBody(i, site.cell(i, 4, 1), lattice(60, tile(0.05F), 0.1F),
                     {.velocity = Vec2{0, 3}});
}

// Sweeps.

void spinningCombs(Site& site) {
    if (!site.isFirstTick()) return;
    for (int i = 0; i < 2; ++i) {
        const float speed = i == 0 ? 1e4F : -1e4F;
        site.addBody(i, site.at(3 * i, 50), lattice(site.scaled(2000), tile(0.02F), 0.5F),
                     {.spin = speed, .gravityScale = 0, .bullet = true});
        site.addJoint(JointType::revolute, -1, i, site.at(3 * i, 50), driven(speed));
    }
}

void cagedBullets(Site& site) {
    if (!site.isFirstTick()) return;
    site.addBody(0, site.at(0, 0),
                 {{.type = ShapeType::chain,
                   .vertices = {{-1, 0}, {21, 0}, {21, 21}, {-1, 21}},
                   .loop = true,
                   .twoSided = true}},
                 held);
    ShapeDef pellet = octagon(0.05F);
    pellet.restitution = 1.5F;
    for (int i = 1; i < site.scaled(1000); ++i) {
        site.addBody(i, site.cell(i, 32, 0.6), {pellet},
                     {.velocity = Vec2{site.spread(300), site.spread(300)},
                      .spin = site.spread(500),
                      .bullet = true});
    }
}

void bulletsIntoAPile(Site& site) {
    const int crates = site.scaled(900);
    const int bullets = site.scaled(100);
    if (site.isFirstTick()) {
        for (int i = 0; i < crates; ++i) site.addBody(i, site.cell(i, 30, 0.5), {tile(0.25F)});
        for (int i = 0; i < bullets; ++i)
            site.addBody(crates + i, site.at(-9, i + 1), {ball(0.05F)}, {.bullet = true});
    }
    for (int i = 0; i < bullets; ++i) {
        site.add(SetBody{site.name(crates + i),
                         {.position = site.at(-2, 0.1 + 0.15 * i), .velocity = Vec2{400, 0}}});
    }
}

// Rigs.

/// Bodies that are joined at random, so that no order of elimination is sparse.
void tangle(Site& site, JointType type, const JointSettings& settings) {
    const int joints = site.scaled(1000);
    const int bodies = std::max(3, joints / (2 + site.below(4)));
    for (int i = 0; i < bodies; ++i) {
        site.addBody(i, site.cell(i, 20, 0.6), {tile(0.25F)},
                     {.spin = site.spread(50), .mass = i % 3 == 0 ? 1000.0F : 0.1F});
    }
    for (int i = 0; i < joints; ++i) {
        const int a = i % bodies;
        const int b = (a + 1 + site.below(bodies - 1)) % bodies;
        site.addJoint(type, a, b, site.cell(a, 20, 0.6), settings);
    }
}

void fightingMotors(Site& site) {
    JointSettings settings = driven(20);
    settings.maxMotorEffort = 1e4F;
    settings.enableLimit = true;
    settings.lower = -0.1F;
    settings.upper = 0.1F;
    settings.solver = SolverChoice::exact;
    if (site.isFirstTick()) tangle(site, JointType::revolute, settings);
}

void editedWelds(Site& site) {
    if (site.isFirstTick()) tangle(site, JointType::weld, {});
    site.add(SetBody{site.name(0), {.mass = 2 + site.spread(1)}});
}

void shatteringWelds(Site& site) {
    if (site.isFirstTick()) tangle(site, JointType::weld, {.breakForce = 2e5F});
    site.add(ApplyImpulse{site.name(site.below(3)), {site.spread(3e4F), site.spread(3e4F)}});
}

void tornMesh(Site& site) {
    const int bodies = site.scaled(500);
    if (site.isFirstTick()) {
        const JointSettings exact{.solver = SolverChoice::exact};
        for (int i = 0; i < bodies; ++i) {
            const Point place = site.cell(i, 22, 0.5);
            site.addBody(i, place, {ball(0.24F)}, {.mass = i % 5 == 0 ? 1000.0F : 0.1F});
            if (i % 22 > 0) site.addJoint(JointType::revolute, i - 1, i, place, exact);
            if (i >= 22) site.addJoint(JointType::revolute, i - 22, i, place, exact);
        }
    }
    site.add(SetBody{site.name(site.below(bodies)), {.position = site.at(site.spread(20), 20)}});
}

void knottedChain(Site& site) {
    if (!site.isFirstTick()) return;
    JointSettings settings = driven(5);
    settings.maxMotorEffort = 300;
    settings.solver = SolverChoice::exact;
    for (int i = 0; i < site.scaled(1000); ++i) {
        const int row = i / 30;
        const int column = row % 2 == 0 ? i % 30 : 29 - i % 30;
        const Point place = site.cell(30 * row + column, 30, 0.4);
        site.addBody(i, place, {tile(0.22F)}, {.mass = i % 9 == 0 ? 500.0F : 0.5F});
        settings.motorSpeed = site.spread(10);
        if (i > 0) site.addJoint(JointType::revolute, i - 1, i, place, settings);
    }
}

void rewovenBelt(Site& site) {
    const int pulleys = site.scaled(990);
    const auto link = [&](int i) {
        site.add(LinkDef{.name = site.name(i),
                         .partA = site.name(i - 1),
                         .partB = site.name(i),
                         .maxDrift = 100});
    };
    if (!site.isFirstTick()) {
        const int i = 1 + site.below(pulleys - 1);
        site.add(DestroyLink{site.name(i)});
        link(i);
        return;
    }
    for (int i = 0; i < pulleys; ++i) {
        const Point place = site.at(0.2 * i, 5 + i % 2);
        site.addBody(i, place, {ball(0.08F)});
        site.addJoint(JointType::revolute, -1, i, place, i == 0 ? driven(10) : JointSettings{});
        site.add(PartDef{.name = site.name(i), .body = site.name(i), .radius = 0.08F});
        if (i > 0) link(i);
    }
}

// Commands.

void addWideBody(Site& site, const BodySettings& settings) {
    if (!site.isFirstTick()) return;
    site.addBody(0, site.at(0, 50), lattice(site.scaled(3900), ball(0.1F), 1), settings);
    site.addBody(1, site.at(0, 0.5), {tile(0.5F)});
}

void teleport(Site& site, const BodySettings& settings) {
    addWideBody(site, settings);
    for (int command = 0; command < 16; ++command) {
        site.beginCommand();
        for (int i = 0; i < 1 << (command % 2 * 8); ++i)
            site.add(SetBody{site.name(0), {.position = site.at(site.spread(100), 50)}});
    }
}

void teleports(Site& site) {
    teleport(site, afloat);
}

void teleportedScenery(Site& site) {
    teleport(site, held);
}

void reshaping(Site& site) {
    addWideBody(site, afloat);
    for (int i = 0; i < 200; ++i) {
        site.beginCommand();
        site.add(AddShape{site.name(0), ball(0.1F, {site.spread(30), site.spread(30)})});
        site.add(DestroyBody{"no such body"});
    }
}

void explosions(Site& site) {
    addWideBody(site, {.mass = 1e9F, .gravityScale = 0});
    for (int i = 0; i < 200; ++i) {
        site.beginCommand();
        site.add(Explode{site.at(site.spread(5), 50), 100, 0, 1});
    }
}

/// Each command is undone, since its last operation fails.
void refusedBuilding(Site& site) {
    for (int i = 0; i < 8; ++i) {
        site.beginCommand();
        for (int body = 0; body < site.scaled(1000); ++body)
            site.addBody(body, site.cell(body, 30, 2), lattice(4, tile(0.2F), 0.5F));
        site.add(DestroyBody{"no such body"});
    }
}

void rebuiltAssembly(Site& site) {
    if (site.isFirstTick()) tangle(site, JointType::revolute, {});
    if (!site.world().find(EntityType::body, site.name(0))) return;
    // The prefix completes the first body's name, and the others have none.
    PlaceBlueprint copy{site.world().blueprint(site.name(0)), site.at(0, 1), 0, "r"};
    for (BodyDef& body : copy.blueprint.bodies) body.name.clear();
    copy.blueprint.bodies[0].name = site.name(0).substr(1);
    site.add(DestroyAssembly{site.name(0)});
    site.add(copy);
}

struct Build {
    std::string_view name;
    void (*play)(Site&);
};
constexpr std::array builds{
    Build{"heap_on_one_body", heapOnOneBody},
    Build{"two_heaps", twoHeaps},
    Build{"heaps_drifting_together", heapsDriftingTogether},
    Build{"sleeping_heap", sleepingHeap},
    Build{"pinned_polygons", pinnedPolygons},
    Build{"sensors_over_balls", sensorsOverBalls},
    Build{"balls_on_heaped_tiles", ballsOnHeapedTiles},
    Build{"dense_pile", densePile},
    Build{"grinding_lattices", grindingLattices},
    Build{"limbs_through_platforms", limbsThroughPlatforms},
    Build{"spinning_combs", spinningCombs},
    Build{"caged_bullets", cagedBullets},
    Build{"bullets_into_a_pile", bulletsIntoAPile},
    Build{"fighting_motors", fightingMotors},
    Build{"edited_welds", editedWelds},
    Build{"shattering_welds", shatteringWelds},
    Build{"torn_mesh", tornMesh},
    Build{"knotted_chain", knottedChain},
    Build{"rewoven_belt", rewovenBelt},
    Build{"teleports", teleports},
    Build{"teleported_scenery", teleportedScenery},
    Build{"reshaping", reshaping},
    Build{"explosions", explosions},
    Build{"refused_building", refusedBuilding},
    Build{"rebuilt_assembly", rebuiltAssembly},
};

}  // namespace

std::vector<std::string_view> roughBuildNames() {
    std::vector<std::string_view> names(builds.size());
    std::ranges::transform(builds, names.begin(), &Build::name);
    return names;
}

std::vector<Command> roughCommands(const RoughPlan& plan, const World& world, Tick age) {
    Site site(plan, world, age);
    if (plan.stubborn) {
        for (const BodyState& body : world.bodies()) {
            if (body.owner == plan.player && !body.enabled)
                site.add(SetBody{body.id, {.enabled = true}});
        }
        site.beginCommand();
    }
    for (const Build& build : builds) {
        if (build.name != plan.build) continue;
        build.play(site);
        return std::move(site.commands);
    }
    throw std::invalid_argument("there is no rough build called " + std::string(plan.build));
}

}  // namespace pawl
