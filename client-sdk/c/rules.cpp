// Shared rules that are a callback.
#include "handles.hpp"
#include "pawl/protocol/json.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

class CallbackRules final : public rules::SharedRules {
public:
    CallbackRules(pawl_client& owner, pawl_rules_callback call, void* context)
        : owner_(owner), call_(call), context_(context) {}

    void beforeStep(rules::Game& game) override {
        // Leaving takes one more exchange, and the host may have freed its context by then.
        if (!owner_.polling) return;
        pawl_game& handle = owner_.game;
        handle.running = &game;
        handle.failure.reset();
        try {
            call_(context_, &handle, &handle.world, game.world().tick());
        } catch (...) {
            handle.failure = "before_step threw an exception";
        }
        handle.running = nullptr;
        if (handle.failure) throw Error(ErrorCode::invalid, *handle.failure);
    }

private:
    pawl_client& owner_;
    pawl_rules_callback call_;
    void* context_;
};

rules::Game& gameOf(pawl_game* handle) {
    return required(handle, "the game").current();
}

/// As a poll gives them. They point into `kept`.
void answerNotices(const ListRequest<pawl_notice>& request, Bytes& storage,
                   const std::vector<client::Notice>& kept) {
    request.answer(storage, kept, [](const client::Notice& notice) { return toC(notice); });
}

}  // namespace

std::shared_ptr<rules::SharedRules> pawl::c::callbackRules(pawl_client& owner,
                                                           pawl_rules_callback call,
                                                           void* context) {
    return std::make_shared<CallbackRules>(owner, call, context);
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
