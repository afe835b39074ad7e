#include "simnet/life_cycle/process.hpp"

namespace pawl::simnet {
namespace {

/// Anything but an Error is let through, to fail the test.
Outcome outcomeOf(const std::exception_ptr& failure) {
    try {
        if (failure) std::rethrow_exception(failure);
        return {};
    } catch (const Error& error) {
        return {error.code(), error.what()};
    }
}

}  // namespace

Process::Process(Store& store, const server::DirectorySettings& settings, const Micros& now,
                 Random& random, Micros maxDelay)
    : store_(store),
      now_(now),
      idleLane_(now, random, maxDelay),
      directory(*this, store, settings) {
    store.revive();
    directory.resumeAll([](const auto& /*failure*/) {}, answer([this](const Outcome& outcome) {
                            failedToStart_ = !outcome.ok();
                            if (outcome.ok()) directory.serve();
                        }));
}

server::RoomDirectory::Done Process::answer(OnAnswer onAnswer) {
    ++unanswered_;
    const auto deliver = [this, onAnswer = std::move(onAnswer)](const Outcome& outcome) {
        --unanswered_;
        onAnswer(outcome);
    };
    const std::shared_ptr<unsigned> calls(new unsigned(0), [this, deliver](const unsigned* count) {
        if (*count == 0) answers_.emplace_back([deliver] { deliver({dropped, "dropped"}); });
        delete count;
    });
    return [this, deliver, calls](const std::exception_ptr& failure) {
        answers_.emplace_back([deliver, failure, again = ++*calls > 1] {
            if (again) throw std::runtime_error("a request was answered twice");
            deliver(outcomeOf(failure));
        });
    };
}

void Process::offload(server::JobOrder order, std::function<void()> job) {
    if (order == server::JobOrder::inTurn) return jobs_.post(std::move(job));
    recoveries_.emplace(now_ + recoveryTime(), std::move(job));
}

void Process::deliverAnswers() {
    while (!answers_.empty()) {
        const std::function<void()> next = std::move(answers_.front());
        answers_.pop_front();
        next();
    }
}

void Process::step() {
    deliverAnswers();
    while (jobs_.runOne()) {
        if (store_.killed()) return;
    }
    while (!recoveries_.empty() && recoveries_.begin()->first <= now_) {
        recoveries_.extract(recoveries_.begin()).mapped()();
        if (store_.killed()) return;
    }
    while (events_.runOne()) deliverAnswers();
    std::erase_if(rooms_, [](const auto& room) { return room.expired(); });
    for (const auto& room : rooms_) room.lock()->step();
    if (now_ < nextSweep_) return;
    nextSweep_ = now_ + 500 * millis;
    directory.sweep(time());
}

HostedRoom* Process::find(const std::string& name) const {
    const auto route = directory.route(name);
    const auto* room = std::get_if<std::shared_ptr<server::RoomHandle>>(&route);
    return room ? dynamic_cast<HostedRoom*>(room->get()) : nullptr;
}

std::shared_ptr<server::RoomHandle> Process::launch(const std::string& name,
                                                    std::shared_ptr<protocol::Storage> journal,
                                                    server::RoomStart start,
                                                    server::RoomListeners ofDirectory) {
    // Visitors send nothing, and must not be dropped for that.
    server::RoomSetup setup{name, std::move(journal), {.silenceMillis = 3'600'000}};
    setup.rules = makeRules();
    setup.onNews = [this, onNews = std::move(ofDirectory.onNews)](const server::RoomNews& news) {
        post([onNews, news] { onNews(news); });
    };
    HostedRoom::Listeners all = listeners;
    all.onEnded = [this, onEnded = std::move(ofDirectory.onEnded)] { post(onEnded); };
    auto room = std::make_shared<HostedRoom>(now_, idleLane_, std::move(setup), std::move(start),
                                             std::move(all));
    rooms_.push_back(room);
    return room;
}

}  // namespace pawl::simnet
