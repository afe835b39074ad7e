// Shared rules that are a callback.
#include "batch.hpp"
#include "handles.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/text.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

class CallbackRules final : public rules::SharedRules {
public:
    CallbackRules(pawl_game& handle, const bool& enabled, pawl_rules_callback call, void* context)
        : handle_(handle), enabled_(enabled), call_(call), context_(context) {}

    void beforeStep(rules::Game& game) override {
        if (!enabled_) return;
        handle_.running = &game;
        handle_.failure.reset();
        try {
            call_(context_, &handle_, &handle_.world, game.world().tick());
        } catch (...) {
            handle_.failure = "before_step threw an exception";
        }
        handle_.running = nullptr;
        if (handle_.failure) throw Error(ErrorCode::invalid, *handle_.failure);
    }

private:
    pawl_game& handle_;
    const bool& enabled_;
    pawl_rules_callback call_;
    void* context_;
};

rules::Game& gameOf(pawl_game* handle) {
    return required(handle, "the game").current();
}

/// As Lua's are: one line of valid UTF-8, of a bounded length.
std::string logLineFromC(std::string_view text) {
    return protocol::printable(text, ' ', 1000);
}

/// As a poll gives them. They point into `kept`.
void answerNotices(const ListRequest<pawl_notice>& request, Bytes& storage,
                   const std::vector<client::Notice>& kept) {
    request.answer(storage, kept, [](const client::Notice& notice) { return toC(notice); });
}

}  // namespace

std::shared_ptr<rules::SharedRules> pawl::c::callbackRules(pawl_game& game, const bool& enabled,
                                                           pawl_rules_callback call,
                                                           void* context) {
    return std::make_shared<CallbackRules>(game, enabled, call, context);
}

rules::Game& pawl_game::current() const {
    if (running == nullptr) {
        throw Error(ErrorCode::misuse, "a game and its world can be used only within before_step");
    }
    return *running;
}

pawl_code pawl_game_events(pawl_game* game, size_t itemSize, const pawl_notice** events,
                           size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, events, count);
        const rules::Game& own = gameOf(game);
        std::vector<client::Notice>& kept = game->answers.events;
        kept.clear();
        for (const Event& event : own.events()) {
            kept.emplace_back(
                client::EventNotice{own.world().tick(), event, client::Certainty::predicted});
        }
        answerNotices(request, game->answers.eventItems, kept);
    });
}

pawl_code pawl_game_messages(pawl_game* game, size_t itemSize, const pawl_notice** messages,
                             size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, messages, count);
        const rules::Game& own = gameOf(game);
        std::vector<client::Notice>& kept = game->answers.messages;
        kept.clear();
        for (const GameMessage& message : own.messages())
            kept.emplace_back(client::MessageNotice{own.world().tick() + 1, message});
        answerNotices(request, game->answers.messageItems, kept);
    });
}

pawl_code pawl_game_command(pawl_game* game, const char* json, pawl_id* created) {
    return guarded([&] {
        if (created != nullptr) *created = {};
        rules::Game& own = gameOf(game);
        auto request = protocol::readCommand(requiredText(json, "json"), "command");
        if (request.tick) {
            throw Error(ErrorCode::invalid,
                        "a command of the rules applies at once, at no \"tick\"");
        }
        const Outcome outcome = own.issue(std::move(request.command.operations));
        if (!outcome.ok()) throw Error(outcome.code, outcome.message);
        if (created != nullptr && !outcome.created.empty()) *created = toC(outcome.created.front());
    });
}

pawl_code pawl_game_apply(pawl_game* game, const pawl_batch* batch, const pawl_id** created,
                          size_t* createdCount) {
    return guarded([&] {
        const CreatedRequest request(created, createdCount);
        rules::Game& own = gameOf(game);
        Outcome outcome = own.issue(required(batch, "the batch").operations);
        if (!outcome.ok()) throw Error(outcome.code, outcome.message);
        game->answers.created = std::move(outcome.created);
        request.answer(game->answers.created);
    });
}

pawl_code pawl_game_new_id(pawl_game* game, uint32_t owner, pawl_id* id) {
    return guarded([&] {
        pawl_id& made = required(id, "id");
        made = toC(gameOf(game).newId(owner));
    });
}

pawl_code pawl_game_random(pawl_game* game, double* number) {
    return guarded([&] {
        double& drawn = required(number, "number");
        drawn = gameOf(game).random();
    });
}

pawl_code pawl_game_fail(pawl_game* game, const char* message) {
    return guarded([&] {
        gameOf(game);
        const std::string_view text = requiredText(message, "message");
        game->failure = text.empty() ? "the rules failed" : text;
    });
}

pawl_code pawl_game_log(pawl_game* game, const char* line) {
    return guarded([&] {
        rules::Game& own = gameOf(game);
        own.note(logLineFromC(requiredText(line, "line")));
    });
}

pawl_code pawl_game_kick(pawl_game* game, uint32_t player, const char* reason, pawl_bool ban) {
    return guarded(
        [&] { gameOf(game).kick({player, logLineFromC(optionalText(reason)), ban != 0}); });
}

pawl_code pawl_game_finish(pawl_game* game, const char* result) {
    return guarded([&] {
        rules::Game& own = gameOf(game);
        own.finish(std::string(requiredText(result, "result")));
    });
}
