#include "characters/characters.hpp"
#include "commands/operations.hpp"
#include "game/building/vetting.hpp"
#include "game/command_budget.hpp"
#include "game/ownership.hpp"
#include "game/permission.hpp"
#include "game/players.hpp"
#include "world/prices.hpp"

namespace pawl {
namespace {

/// Takes the world back to where it stood before a command, should a later operation of it fail.
class Savepoint {
public:
    explicit Savepoint(Simulation& sim)
        : sim_(sim),
          events_(sim.result.events.size()),
          messages_(sim.result.messages.size()),
          changes_(sim.result.changes.size()),
          tileEdits_(sim.result.tileEdits.size()) {
        const State& state = sim.state;
        sim.meter.edits +=
            (Work{state.bodies.size()} + state.colliders.size() + state.contacts.size()) /
            price::itemsPerSavepointWork;
        transfer<Memory>(sim.undo, sim, {.saving = true});
    }

    void rollBack() const {
        transfer<Memory>(sim_, sim_.undo, {.saving = false});
        sim_.result.events.resize(events_);
        sim_.result.messages.resize(messages_);
        sim_.result.changes.resize(changes_);
        sim_.result.tileEdits.resize(tileEdits_);
    }

private:
    Simulation& sim_;
    std::size_t events_, messages_, changes_, tileEdits_;
};

bool isInput(const Operation& operation) {
    const OperationKind kind = traitsOf(operation).kind;
    return kind == OperationKind::input || kind == OperationKind::push;
}

void check(const Request& request, const Operation& operation) {
    request.sim.meter.edits += price::operation;
    validate(operation);
    authorize(request.sim, request.player, operation);
    vetAgainstBuildRules(request.sim, request.player, operation);
}

void checkInput(const Request& request, const Operation& operation) {
    check(request, operation);
    std::visit(
        [&]<class Op>(const Op& op) {
            if constexpr (std::is_same_v<Op, MoveCharacter>) {
                characterSlot(request.sim, op.body);
            } else if constexpr (Op::traits.kind == OperationKind::push) {
                slotOf(request.sim, EntityType::body, op.body);
            }
        },
        operation);
}

void applyChecked(const Request& request, const Operation& operation) {
    const std::size_t firstChange = request.sim.result.changes.size();
    std::visit([&](const auto& op) { pawl::apply(request, op); }, operation);
    request.sim.meter.edits += price::change * (request.sim.result.changes.size() - firstChange);
    followChanges(request.sim, firstChange);
}

/// Leaves the place of an operation that is refused in the outcome.
void runEach(const Request& request, std::span<const Operation> operations,
             const CommandCharge& charge, void (*run)(const Request&, const Operation&)) {
    for (const Operation& operation : operations) {
        charge.admit(operation);
        run(request, operation);
        charge.meterTargets(operation);
        ++request.outcome.operation;
    }
    request.outcome.operation = 0;
}

void applyCommand(Simulation& sim, const Command& command, Outcome& outcome) {
    const Request request{sim, command.player, outcome};
    const std::vector<Operation>& operations = command.operations;
    const CommandCharge charge(sim, command.player);
    std::optional<Savepoint> savepoint;
    const auto tally = sim.pushTallies.find(command.player);
    const PushTally pushed = tally == sim.pushTallies.end() ? PushTally{} : tally->second;
    try {
        admitCommand(sim, command);
        checkRoom(0, operations.size(), limits::operationsPerCommand.value,
                  "operations in a command");
        if (std::all_of(operations.begin(), operations.end(), isInput)) {
            runEach(request, operations, charge, checkInput);
            runEach(request, operations, charge, applyChecked);
            return;
        }
        charge.admit(operations.front());
        if (operations.size() > 1 || traitsOf(operations.front()).kind == OperationKind::compound) {
            savepoint.emplace(sim);
        }
        runEach(request, operations, charge, applyOperation);
    } catch (const Error& refusal) {
        if (savepoint) savepoint->rollBack();
        if (sim.pushTallies.contains(command.player)) sim.pushTallies[command.player] = pushed;
        outcome.code = refusal.code();
        outcome.message = refusal.what();
        outcome.created.clear();
        if (refusal.code() == ErrorCode::misuse) ++sim.state.progress.edit(onlySlot).misuse;
    }
}

}  // namespace

void checkRoom(std::uint64_t present, std::uint64_t more, std::uint64_t limit,
               std::string_view what) {
    if (present + more <= limit) return;
    throw Error(ErrorCode::limit,
                "that passes the limit of " + std::to_string(limit) + ' ' + std::string(what));
}

void applyOperation(const Request& request, const Operation& operation) {
    check(request, operation);
    applyChecked(request, operation);
}

void applyCommands(Simulation& sim, std::span<const Command> commands) {
    for (const Command& command : commands) {
        applyCommand(sim, command, sim.result.outcomes.emplace_back());
    }
}

}  // namespace pawl
