#include "world/budgets.hpp"

#include "solver/parallel.hpp"
#include "world/bodies.hpp"
#include "world/entities.hpp"

namespace pawl {
namespace {

/// For the default quotas and substeps.
constexpr Work defaultBudget = 10'000'000;
/// In budgets. However dear one tick was, its debt is paid off in this many idle ones.
constexpr Work greatestDebt = 600;

/// Leaves the account half of its budget, so that what remains does not pass it again at once.
void shedDearest(Simulation& sim, Slot account) {
    std::vector<std::pair<Work, Slot>> bodies;
    sim.cache.game.meteredBodies.forEach([&](Slot body) {
        if (sim.cache.game.accounts[body] == account && !sim.state.bodies[body].disabled)
            bodies.emplace_back(sim.meter.workOf(body), body);
    });
    std::sort(bodies.begin(), bodies.end(), std::greater<>());
    const Work kept = budgetOf(sim.state.settings()) / 2;
    for (const auto& [work, body] : bodies) {
        if (work == 0 || sim.meter.account(account).standing() <= kept) return;
        disableFor(sim, body, sim.meter.dearestKindOf(body));
    }
}

}  // namespace

Work budgetOf(const WorldTuning& settings) {
    if (settings.maxWorkPerPlayer != 0) return settings.maxWorkPerPlayer;
    const Work thousandths =
        std::max({1000U, settings.maxBodiesPerPlayer, settings.maxJointsPerPlayer,
                  settings.maxShapesPerPlayer / 4});
    return defaultBudget / 1000 * thousandths * std::max(settings.substeps, 4U) / 4;
}

void beginCharging(Simulation& sim) {
    const Cache& cache = sim.cache;
    sim.meter.beginStep(cache.game, workerCount(sim.execution) > 1);
    cache.game.meteredBodies.forEach([&](Slot body) {
        if (sim.state.bodies[body].disabled) return;
        double& extent = sim.meter.account(cache.game.accounts[body]).extent;
        const std::uint32_t shapes = cache.collidersOf.count(body);
        // A static body has no bulk.
        extent += shapes * double{maxOf(cache.bulks[body].outerRadius, linearSlop)};
    });
}

bool isExhausted(const Simulation& sim, Slot body) {
    const Slot account = sim.cache.game.accounts[body];
    return account != noSlot && sim.meter.account(account).standing() >
                                    mostBudgetsInAStep * budgetOf(sim.state.settings());
}

void disableFor(Simulation& sim, Slot body, WorkKind cause) {
    if (isMetered(sim, body))
        sim.meter.account(sim.cache.game.accounts[body]).shed += sim.meter.workOf(body);
    const Body& record = sim.state.bodies[body];
    sim.result.events.push_back({.type = EventType::bodyDisabled,
                                 .subject = record.id,
                                 .player = record.owner,
                                 .cause = cause});
    noteChange(sim, record.id);
    setBodyType(sim, body, record.type, false);
    updateBulk(sim, body);
}

bool shedExcess(Simulation& sim) {
    if (!sim.meter.isActive()) return false;
    const std::size_t events = sim.result.events.size();
    const Work most = mostBudgetsInAStep * budgetOf(sim.state.settings());
    for (Slot account = 0; account < sim.meter.accounts().size(); ++account) {
        if (sim.meter.account(account).standing() > most) shedDearest(sim, account);
    }
    return sim.result.events.size() > events;
}

void settleDebts(Simulation& sim) {
    const Work budget = budgetOf(sim.state.settings());
    sim.state.players.slots().forEach([&](Slot slot) {
        const WorkMeter::Account account = sim.meter.account(slot);
        const Work spent = account.commands + account.bodies;
        sim.result.work += spent;
        if (spent > 0) sim.result.costs.push_back({sim.state.players[slot].id, spent});
        const Work before = sim.state.players[slot].debt;
        const Work debt =
            std::min(std::max(before + spent, budget) - budget, greatestDebt * budget);
        if (debt != before) sim.state.players.edit(slot).debt = debt;
        if (debt > debtThatDisables * budget && account.standing() > budget) shedDearest(sim, slot);
    });
}

}  // namespace pawl
