#include "characters/characters.hpp"
#include "commands/operations.hpp"
#include "engine/load.hpp"
#include "game/buttons.hpp"
#include "game/character_input.hpp"
#include "game/controls.hpp"
#include "game/ownership.hpp"
#include "game/players.hpp"
#include "links/belt.hpp"
#include "links/links.hpp"
#include "links/switch_to_motor.hpp"
#include "math/float_environment.hpp"
#include "solver/scratch.hpp"
#include "solver/solve.hpp"
#include "state/columns.hpp"
#include "state/validate.hpp"
#include "world/bodies.hpp"
#include "world/breaking.hpp"
#include "world/budgets.hpp"
#include "world/collide.hpp"
#include "world/crushing.hpp"
#include "world/entities.hpp"
#include "world/joints.hpp"
#include "world/media.hpp"
#include "world/move.hpp"
#include "world/prefetch.hpp"
#include "world/rounds.hpp"
#include "world/sleep.hpp"
#include "world/solver_charges.hpp"
#include "world/tile_chunks.hpp"

namespace pawl {
namespace {

constexpr std::array allDependents{Dependent{removePartsOfBody, removeLinksOfJoint},
                                   Dependent{removeMapOfBody, [](Simulation&, Slot) {}}};

constexpr WorldSettings defaultSettings{.gravity = Vec2{0, -10},
                                        .tickRate = 60,
                                        .substeps = 4,
                                        .hitSpeed = 1.0F,
                                        .bounceSpeed = 1.0F,
                                        .controlTimeoutTicks = 30,
                                        .maxBodiesPerPlayer = 1000,
                                        .maxJointsPerPlayer = 1000,
                                        .maxShapesPerPlayer = 4000,
                                        .sleep = true,
                                        .frictionMix = Mix::geometricMean,
                                        .restitutionMix = Mix::larger,
                                        .sleepSpeed = 0.05F,
                                        .sleepSeconds = 0.5F,
                                        .maxWorkPerPlayer = 0,
                                        .seed = 0};

void beginResult(Simulation& sim, Tick tick) {
    TickResult& result = sim.result;
    result.tick = tick;
    result.outcomes.clear();
    result.events.clear();
    result.messages.clear();
    result.changes.clear();
    result.tileEdits.clear();
    result.work = 0;
    result.costs.clear();
    sim.meter.beginTick();
    sim.pushTallies.clear();
}

bool onlyBuilds(const Operation& operation) {
    return std::holds_alternative<BodyDef>(operation) ||
           std::holds_alternative<JointDef>(operation) ||
           std::holds_alternative<PartDef>(operation) ||
           std::holds_alternative<LinkDef>(operation) ||
           std::holds_alternative<BindControl>(operation);
}

void setUp(Simulation& sim, std::span<const Operation> setup) {
    // Making a joint wakes its bodies, but an assembly that is written asleep should start so.
    std::vector<Slot> writtenAsleep;
    for (std::size_t index = 0; index < setup.size(); ++index) {
        if (!onlyBuilds(setup[index])) sleepIslandsAmong(sim, std::exchange(writtenAsleep, {}));
        Outcome outcome;
        try {
            applyOperation({sim, hostPlayer, outcome}, setup[index]);
        } catch (const Error& refusal) {
            throw SetupError(refusal, index);
        }
        const auto* body = std::get_if<BodyDef>(&setup[index]);
        if (body != nullptr && body->settings.awake == false && sim.state.settings().sleep)
            writtenAsleep.push_back(slotOf(sim, EntityType::body, outcome.created.front()));
    }
    routeChangedBelts(sim);
    sleepIslandsAmong(sim, writtenAsleep);
}

void takeStep(Simulation& sim) {
    const std::size_t changesByCommands = sim.result.changes.size();
    beginCharging(sim);
    updateOpenChunks(sim);
    releaseSilentButtons(sim);
    driveMotors(sim);
    driveCharacters(sim);
    steerCharacters(sim);
    routeChangedBelts(sim);
    breakDriftedBelts(sim, sim.cache.disturbedBodies);
    strainTornJoints(sim);
    wakeInMovingAreas(sim);
    beginContacts(sim);
    chargeForAwake(sim);
    shedExcess(sim);
    sim.media->measure(sim);
    solve(sim, updateContacts);
    endPartedContacts(sim);
    sim.rounds->run(sim);
    chargeForCrushing(sim);
    sim.state.pushes.slots().forEach([&](Slot body) { sim.state.pushes.remove(body); });
    reportHits(sim);
    moveBodies(sim);
    groundCharacters(sim);
    Media::finish(sim);
    updateJointMemories(sim);
    breakOverloadedJoints(sim);
    breakDriftedBelts(sim, sim.cache.awakeBodies);
    settleDebts(sim);
    updateTouchedSwitches(sim);
    sleepQuietIslands(sim);
    followChanges(sim, changesByCommands);
    ++sim.state.progress.edit(onlySlot).tick;
}

}  // namespace

Simulation::Simulation(Execution how)
    : execution{resolveSimd(how.simd), how.workers},
      scratch(std::make_unique<Scratch>()),
      rounds(std::make_unique<Rounds>()),
      media(std::make_unique<Media>()),
      mediumLoads(std::make_unique<MediumLoads>()),
      dependents(allDependents) {}
Simulation::~Simulation() = default;

World::World(const WorldSettings& settings, std::span<const Operation> setup, Execution execution)
    : sim_(std::make_unique<Simulation>(execution)) {
    const FloatEnvironment strict;
    validateFields(settings);
    WorldTuning tuning;
    overlay(tuning, defaultSettings);
    overlay(tuning, settings);
    sim_->state.tuning.add(tuning);
    sim_->state.progress.add({});
    addHost(*sim_);
    addBody(*sim_, {}, hostPlayer, {});

    setUp(*sim_, setup);
    sim_->result = {};
}

World::World(const StateImage& image, Execution execution)
    : sim_(std::make_unique<Simulation>(execution)) {
    const FloatEnvironment strict;
    WorldTuning defaults;
    overlay(defaults, defaultSettings);
    loadImage(image, defaults, sim_->state);
    indexLoadedState(*sim_);
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const TickResult& World::advance(std::span<const Command> commands) {
    return advance(commands, BeforeStep{});
}

const TickResult& World::advance(std::span<const Command> commands, const BeforeStep& beforeStep) {
    const FloatEnvironment strict;
    Simulation& sim = *sim_;
    beginResult(sim, tick() + 1);
    showNextPresses(sim);
    moveWaitingControls(sim);
    applyCommands(sim, commands);
    try {
        if (beforeStep) {
            beforeStep([&](const Command& command) -> const Outcome& {
                applyCommands(sim, {&command, 1});
                return sim.result.outcomes.back();
            });
        }
    } catch (...) {
        takeStep(sim);
        throw;
    }
    takeStep(sim);
    return sim.result;
}

const TickResult& World::lastResult() const {
    return sim_->result;
}

Workspace::Workspace() = default;
Workspace::Workspace(Workspace&& other) noexcept = default;
Workspace& Workspace::operator=(Workspace&& other) noexcept = default;
Workspace::~Workspace() = default;

const TickResult& World::advance(std::span<const Command> commands, Workspace& workspace) {
    return advance(commands, workspace, {});
}

const TickResult& World::advance(std::span<const Command> commands, Workspace& workspace,
                                 const BeforeStep& beforeStep) {
    prefetchForStep(*sim_);
    if (!workspace.scratch_) workspace.scratch_ = std::make_unique<Scratch>();
    // A step that throws may leave work in its buffers, so then they do not go back.
    auto own = std::exchange(sim_->scratch, std::move(workspace.scratch_));
    try {
        advance(commands, beforeStep);
    } catch (...) {
        sim_->scratch = std::move(own);
        throw;
    }
    workspace.scratch_ = std::exchange(sim_->scratch, std::move(own));
    return sim_->result;
}

Tick World::tick() const {
    return sim_->state.tick();
}

std::uint64_t World::hash() const {
    return hashOf(sim_->state);
}

std::uint64_t World::freshHash() const {
    return freshHashOf(sim_->state);
}

StateImage World::image() const {
    return imageOf(sim_->state);
}

struct SavedWorld::Data {
    Memory memory;
    /// The world whose stamps the copy carries.
    std::shared_ptr<const char> source;
    /// Set by forgetSource, and cleared by the restore that follows.
    mutable bool restoreAll = false;
};

SavedWorld::SavedWorld() = default;
SavedWorld::SavedWorld(SavedWorld&& other) noexcept = default;
SavedWorld& SavedWorld::operator=(SavedWorld&& other) noexcept = default;
SavedWorld::~SavedWorld() = default;

void SavedWorld::forgetSource() {
    if (!data_) data_ = std::make_unique<Data>();
    data_->source.reset();
    data_->restoreAll = true;
}

void World::save(SavedWorld& into) const {
    if (!into.data_) into.data_ = std::make_unique<SavedWorld::Data>();
    SavedWorld::Data& data = *into.data_;
    transfer<Memory>(data.memory, *sim_,
                     {.saving = true, .unrelated = data.source != sim_->identity});
    data.source = sim_->identity;
}

void World::restore(const SavedWorld& from) {
    if (!from.data_ || from.data_->memory.state.progress.size() == 0) {
        throw Error(ErrorCode::invalid, "nothing has been saved");
    }
    const SavedWorld::Data& data = *from.data_;
    const bool unrelated = std::exchange(data.restoreAll, false) || data.source != sim_->identity;
    transfer<Memory>(*sim_, data.memory, {.saving = false, .unrelated = unrelated});
    beginResult(*sim_, tick());
}

}  // namespace pawl
