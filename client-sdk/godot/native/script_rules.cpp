#include "script_rules.hpp"

#include "world.hpp"

namespace pawl::godot {
namespace {

/// Cuts it between characters, so that it stays UTF-8.
void copyText(std::string_view text, char* buffer, std::size_t capacity) {
    std::size_t size = std::min(text.size(), capacity - 1);
    while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
    buffer[text.copy(buffer, size)] = '\0';
}

}  // namespace

Variant lend(Variant& callable, pawl_world* world, pawl_game* game, const Variant& argument) {
    const auto loan = std::make_shared<const Loan>(Loan{world, game});
    const Variant lent = share(std::make_unique<World>(loan));
    return callable.call("call", std::array<const void*, 2>{&lent, &argument});
}

pawl_rules_callback ScriptRules::beforeStepCallback() const {
    if (beforeStep_.isNil()) return nullptr;
    return [](void* context, pawl_game* game, pawl_world* world, std::uint64_t tick) {
        auto& self = *static_cast<ScriptRules*>(context);
        try {
            const std::scoped_lock lock(self.turn_);
            lend(self.beforeStep_, world, game, tick);
        } catch (const std::exception& error) {
            api.game_fail(game, error.what());
        }
    };
}

pawl_veto_callback ScriptRules::vetoCallback() const {
    if (veto_.isNil()) return nullptr;
    return [](void* context, const char* /*room*/, pawl_world* world, std::uint32_t /*player*/,
              const char* json, char* reason, std::size_t capacity) -> pawl_bool {
        auto& self = *static_cast<ScriptRules*>(context);
        try {
            const std::scoped_lock lock(self.turn_);
            const auto refusal = lend(self.veto_, world, nullptr, json).as<std::string>();
            copyText(refusal, reason, capacity);
            return !refusal.empty();
        } catch (const std::exception&) {
            copyText("the veto failed", reason, capacity);
            return 1;
        }
    };
}

}  // namespace pawl::godot
