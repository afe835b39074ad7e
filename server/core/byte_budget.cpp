#include "core/byte_budget.hpp"

#include <set>

#include "pawl/protocol/codec.hpp"

namespace pawl::server {
namespace {

/// The body or joint whose definition the operation can change, if any.
Id editedBy(const World& world, const Operation& operation) {
    const auto body = [&](const Ref& ref) { return world.find(EntityType::body, ref); };
    if (const auto* set = std::get_if<SetBody>(&operation)) return body(set->body);
    if (const auto* add = std::get_if<AddShape>(&operation)) return body(add->body);
    if (const auto* remove = std::get_if<RemoveShape>(&operation)) return body(remove->body);
    if (const auto* give = std::get_if<TransferAssembly>(&operation)) return body(give->body);
    const auto* tune = std::get_if<SetJoint>(&operation);
    const Id joint = tune ? world.find(EntityType::joint, tune->joint) : Id{};
    // Without data, a joint's definition is about as small as the command.
    return joint && !world.data(joint).empty() ? joint : Id{};
}

Operation definitionOf(const World& world, Id id) {
    if (world.find(EntityType::body, id)) return world.bodyDefWithoutTiles(id);
    return world.jointDef(id);
}

}  // namespace

bool ByteBudget::allows(PlayerId player) const {
    const auto found = owed_.find(player);
    return found == owed_.end() || found->second < burst_;
}

void ByteBudget::charge(PlayerId player, std::size_t bytes) {
    if (perSecond_ > 0) owed_[player] += static_cast<double>(bytes);
}

void ByteBudget::afterTick(const World& world, std::span<const Command> commands,
                           const TickResult& result) {
    if (owed_.empty()) return;
    if (!result.changes.empty()) chargeForRedefinitions(world, commands, result);
    const double repaid = perSecond_ / world.settings().tickRate.value_or(1);
    for (auto& [player, bytes] : owed_) bytes -= repaid;
    std::erase_if(owed_, [](const auto& each) { return each.second <= 0; });
}

void ByteBudget::chargeForRedefinitions(const World& world, std::span<const Command> commands,
                                        const TickResult& result) {
    std::set<Id> unpaid;
    for (const Change& change : result.changes) unpaid.insert(change.id);
    for (std::size_t index = 0; index < commands.size(); ++index) {
        const Command& command = commands[index];
        // Only those who were charged for the command itself, which leaves out the host and admins.
        if (!owed_.contains(command.player) || !result.outcomes[index].ok()) continue;
        for (const Operation& operation : command.operations) {
            const Id edited = editedBy(world, operation);
            if (!edited || unpaid.erase(edited) == 0) continue;
            charge(command.player, protocol::encode(Command{{definitionOf(world, edited)}}).size());
        }
    }
}

}  // namespace pawl::server
