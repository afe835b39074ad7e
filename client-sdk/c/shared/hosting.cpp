#include "hosting.hpp"

#include "batch.hpp"
#include "handles.hpp"
#include "pawl/protocol/text.hpp"
#include "pawl/rules/lua_rules.hpp"

namespace pawl::c {
namespace {

static_assert(static_cast<int>(server::LogLevel::error) == PAWL_LOG_ERROR &&
              namesOf(server::LogLevel{}).size() == PAWL_LOG_ERROR + 1U);

thread_local unsigned openRoomCallbacks = 0;

class RoomCallbackScope {
public:
    RoomCallbackScope() { ++openRoomCallbacks; }
    RoomCallbackScope(const RoomCallbackScope&) = delete;
    RoomCallbackScope(RoomCallbackScope&&) = delete;
    RoomCallbackScope& operator=(const RoomCallbackScope&) = delete;
    RoomCallbackScope& operator=(RoomCallbackScope&&) = delete;
    ~RoomCallbackScope() { --openRoomCallbacks; }
};

/// The handles of a game and its world, which refuse to be used between two loans.
class LentGame {
public:
    LentGame() { handle_.world.game = &handle_; }
    LentGame(const LentGame&) = delete;
    LentGame(LentGame&&) = delete;
    LentGame& operator=(const LentGame&) = delete;
    LentGame& operator=(LentGame&&) = delete;
    ~LentGame() = default;

    template <class Borrower>
    void lend(rules::Game& game, Borrower borrower) {
        handle_.running = &game;
        handle_.failure.reset();
        try {
            borrower(handle_);
        } catch (...) {
            handle_.failure = "a callback threw an exception";
        }
        handle_.running = nullptr;
        if (handle_.failure) throw Error(ErrorCode::invalid, *handle_.failure);
    }

private:
    pawl_game handle_;
};

class RoomCallbackRules final : public rules::SharedRules {
public:
    RoomCallbackRules(pawl_rules_callback call, void* context) : call_(call), context_(context) {}

    void beforeStep(rules::Game& game) override {
        const RoomCallbackScope scope;
        lent_.lend(game, [&](pawl_game& handle) {
            call_(context_, &handle, &handle.world, game.world().tick());
        });
    }

private:
    pawl_rules_callback call_;
    void* context_;
    LentGame lent_;
};

bool isInputOperation(const Operation& operation) {
    return std::holds_alternative<SetControl>(operation) ||
           std::holds_alternative<SetInput>(operation);
}

std::string jsonForVeto(const Command& command) {
    protocol::JsonWriter json;
    json.beginObject().member("player", command.player).key("operations").beginArray();
    for (const Operation& operation : command.operations) {
        json.beginObject().members(operation).endObject();
    }
    return json.endArray().endObject().str();
}

/// Up to its zero, or to the first byte that is not UTF-8, as where a full buffer cut it short.
std::string_view validStartOf(std::span<const char> buffer) {
    const std::string_view text(buffer.data(), buffer.size() - 1);
    std::size_t end = 0;
    while (end < text.size() && text[end] != 0) {
        const std::size_t size = protocol::characterBytes(text.substr(end));
        if (size == 0) break;
        end += size;
    }
    return text.substr(0, end);
}

class CallbackVeto final : public server::Rules {
public:
    CallbackVeto(pawl_veto_callback call, void* context, std::string room)
        : call_(call), context_(context), room_(std::move(room)) {}

    Optional<std::string> veto(const World& world, const Command& command) override {
        const std::vector<Operation>& operations = command.operations;
        if (std::all_of(operations.begin(), operations.end(), isInputOperation)) return {};
        const std::string json = jsonForVeto(command);
        std::array<char, 256> reason{};
        bool refused = false;
        const RoomCallbackScope scope;
        rules::Game game(world);
        lent_.lend(game, [&](pawl_game& handle) {
            refused = call_(context_, room_.c_str(), &handle.world, command.player, json.c_str(),
                            reason.data(), reason.size()) != 0;
        });
        if (!refused) return {};
        const std::string_view text = validStartOf(reason);
        return std::string(text.empty() ? "the game's rules refuse this" : text);
    }

private:
    pawl_veto_callback call_;
    void* context_;
    std::string room_;
    LentGame lent_;
};

}  // namespace

protocol::Scene sceneFromC(const char* text, const char* name, std::uint32_t tickRate) {
    protocol::Scene scene =
        protocol::readScene(optionalText(text, "{}"), optionalText(name, "scene"));
    if (tickRate != 0) scene.settings.tickRate = tickRate;
    return scene;
}

protocol::RulesFile rulesFileFromC(const char* source, const char* name) {
    const std::string text = optionalText(source);
    return text.empty() ? protocol::RulesFile{} : rules::readRulesFile(optionalText(name), text);
}

void refuseTwoKindsOfRules(const protocol::RulesFile& file, pawl_rules_callback call) {
    if (file.text.empty() || call == nullptr) return;
    throw Error(ErrorCode::invalid, "give Lua rules or before_step, and not both");
}

Command hostCommandFromC(const pawl_batch* batch) {
    return {.operations = required(batch, "the batch").operations};
}

Tick hostTickFromC(std::uint64_t tick) {
    return tick == PAWL_NEXT_TICK ? 0 : tick;
}

std::unique_ptr<rules::SharedRules> roomRulesFromC(pawl_rules_callback call, void* context) {
    return call == nullptr ? nullptr : std::make_unique<RoomCallbackRules>(call, context);
}

std::unique_ptr<server::Rules> vetoFromC(pawl_veto_callback call, void* context, std::string room) {
    if (call == nullptr) return nullptr;
    return std::make_unique<CallbackVeto>(call, context, std::move(room));
}

std::function<void(server::LogLevel, std::string_view)> logFromC(pawl_log_callback call,
                                                                 void* context) {
    if (call == nullptr) return nullptr;
    return [call, context](server::LogLevel level, std::string_view line) {
        const RoomCallbackScope scope;
        call(context, toC(level), std::string(line).c_str());
    };
}

bool inRoomCallback() {
    return openRoomCallbacks > 0;
}

void lendWorld(const World& world, pawl_read_callback read, void* context) {
    if (read == nullptr) throw Error(ErrorCode::invalid, "the callback is null");
    rules::Game game(world);
    LentGame().lend(game, [&](pawl_game& handle) { read(context, &handle.world, world.tick()); });
}

pawl_room_status roomStatusToC(const server::RoomInfo& info, const char* journalFailure) {
    return {.name = info.name.c_str(),
            .message = info.message.c_str(),
            .result = info.result ? info.result->c_str() : "",
            .journal_failure = journalFailure,
            .tick = info.tick,
            .hash = info.hash,
            .state = toC(info.state),
            .pacing = toC(info.settings.pacing),
            .tick_rate = info.tickRate,
            .clients = info.clients};
}

}  // namespace pawl::c
