#include "core/byte_budget.hpp"

#include <set>

#include "pawl/protocol/codec.hpp"

namespace pawl::server {
namespace {

/// Null unless the operation can change a body's definition.
const Ref* editedBody(const Operation& operation) {
    if (const auto* set = std::get_if<SetBody>(&operation)) return &set->body;
    if (const auto* add = std::get_if<AddShape>(&operation)) return &add->body;
    if (const auto* remove = std::get_if<RemoveShape>(&operation)) return &remove->body;
    if (const auto* transfer = std::get_if<TransferAssembly>(&operation)) return &transfer->body;
    return nullptr;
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
            const Ref* edited = editedBody(operation);
            const Id body = edited ? world.find(EntityType::body, *edited) : Id{};
            if (!body || unpaid.erase(body) == 0) continue;
            charge(command.player, protocol::encode(Command{{world.bodyDef(body)}}).size());
        }
    }
}

}  // namespace pawl::server
