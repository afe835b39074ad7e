// Shared rules that run in JavaScript.
#pragma once

#include "calls.hpp"

/// The module's import. It calls `pawlCall` in turn, for each thing that the rules do.
extern "C" void pawlBeforeStep();

namespace pawl::engine {

class ImportedRules final : public rules::SharedRules {
public:
    void beforeStep(rules::Game& game) override {
        game_ = &game;
        failure_.reset();
        pawlBeforeStep();
        game_ = nullptr;
        if (failure_) throw Error(ErrorCode::invalid, *failure_);
    }

    [[nodiscard]] bool areRunning() const { return game_ != nullptr; }

    Result answer(Play& play) {
        if (game_ == nullptr) throw Error(ErrorCode::misuse, "the rules are not running");
        switch (play.move) {
            case Move::look:
                return {.tick = game_->world().tick(),
                        .events = {game_->events().begin(), game_->events().end()},
                        .messages = {game_->messages().begin(), game_->messages().end()}};
            case Move::issue:
                return {.outcome = game_->issue(std::move(play.operations))};
            case Move::newId:
                return {.id = game_->newId(play.owner)};
            case Move::random:
                return {.random = game_->random()};
            case Move::fail:
                failure_ = play.failure.empty() ? "the rules failed" : play.failure;
        }
        return {};
    }

private:
    rules::Game* game_ = nullptr;
    Optional<std::string> failure_;
};

}  // namespace pawl::engine
