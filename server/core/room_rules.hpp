// All of a room's rules behind one interface: the embedding program's own, and the shared ones,
// which are its Lua file if it has one.
#pragma once

#include "core/client_table.hpp"
#include "core/room_report.hpp"
#include "core/token_bucket.hpp"
#include "pawl/protocol/journal.hpp"
#include "pawl/rules/lua_rules.hpp"

namespace pawl::server {

class RoomRules final : public Rules {
public:
    struct Setup {
        /// Both may be null.
        std::shared_ptr<Rules> own{};
        std::shared_ptr<rules::SharedRules> shared{};
        protocol::RulesFile file{};
        /// Of the world's last step.
        std::vector<Event> events{};
    };

    /// A file that does not load fails `start`, and is the `failure` before any tick.
    RoomRules(Setup setup, Timeline& timeline, RoomReport& report, ClientTable& clients);

    /// Steps the world. What the shared rules issue is added to `commands`.
    const TickResult& advance(std::vector<Command>& commands, Time now);
    /// How many they added, and what they threw, in the last tick.
    [[nodiscard]] std::size_t ruledCommands() const { return turn_.commands.size(); }
    [[nodiscard]] const Optional<std::string>& failure() const { return turn_.failure; }

    /// Throws Error, and changes nothing, if the file does not load.
    void replace(protocol::RulesFile file);
    [[nodiscard]] const protocol::RulesFile& file() const { return file_; }
    void sendTo(const Client& client) const;
    void addTo(protocol::Keyframe& keyframe) const;
    [[nodiscard]] bool mayVeto() const { return own_ || lua_; }

    Optional<std::string> veto(const World& world, const Command& command) override;
    std::vector<Command> afterTick(const World& world, std::span<const Command> commands,
                                   const TickResult& result) override;
    std::vector<Command> start(const World& world, std::string_view gameSettings) override;
    Optional<std::string> refuseJoiner(const World& world, const Identity& who) override;
    Rulings rulings(const World& world) override;

private:
    /// What a client sends must not be able to pause the room, so a failure here only refuses it.
    Optional<std::string> askLua(const std::function<Optional<std::string>()>& ask);
    void log(LogLevel level, const std::string& message);
    void logNotes(std::span<const std::string> notes);

    Timeline& timeline_;
    RoomReport& report_;
    ClientTable& clients_;
    std::shared_ptr<Rules> own_;
    std::shared_ptr<rules::SharedRules> shared_;
    protocol::RulesFile file_;
    std::unique_ptr<rules::LuaRules> lua_;
    Optional<std::string> loadFailure_;
    std::vector<Event> events_;
    rules::Turn turn_;
    TokenBucket logLines_{10, 100};
    Time lastTickAt_{};
};

}  // namespace pawl::server
