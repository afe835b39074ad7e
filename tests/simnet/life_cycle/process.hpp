// One life of a server: a real RoomDirectory and real Rooms, on simulated threads. Destroying it is
// a kill.
#pragma once

#include "core/room_directory.hpp"
#include "simnet/life_cycle/hosted_room.hpp"
#include "simnet/life_cycle/store.hpp"

namespace pawl::simnet {

class Process final : private server::DirectoryHost {
public:
    /// Gets an ok Outcome for success.
    using OnAnswer = std::function<void(const Outcome&)>;

    /// Starts to resume the store's rooms. A task waits up to `maxDelay` for its thread.
    Process(Store& store, const server::DirectorySettings& settings, const Micros& now,
            Random& random, Micros maxDelay);

    /// Does what is due, the sweep included.
    void step();
    /// For a request to the directory. `onAnswer` runs once the event that answers is over. For a
    /// request that is dropped with no answer, it gets `dropped`.
    server::RoomDirectory::Done answer(OnAnswer onAnswer);
    static constexpr ErrorCode dropped = ErrorCode::duplicate;

    [[nodiscard]] bool serving() const {
        return directory.phase() == server::RoomDirectory::Phase::serving;
    }
    /// It takes requests, though some rooms may still be recovering.
    [[nodiscard]] bool open() const { return directory.isOpen(); }
    [[nodiscard]] bool failedToStart() const { return failedToStart_; }
    [[nodiscard]] std::size_t unanswered() const { return unanswered_; }
    [[nodiscard]] server::Time time() const { return std::chrono::microseconds(now_); }
    /// Null if a client who asks for `name` would be turned away.
    [[nodiscard]] HostedRoom* find(const std::string& name) const;

    /// How long each recovery takes, in the order in which they start.
    std::function<Micros()> recoveryTime = [] { return 0; };
    std::function<std::shared_ptr<server::Rules>()> makeRules = [] { return nullptr; };
    /// For every room. `onEnded` is the directory's own.
    HostedRoom::Listeners listeners{.onWelcome = [](const auto&... /*all*/) {},
                                    .onGoodbye = [](const auto&... /*all*/) {},
                                    .onKeptOut = [](const auto&... /*all*/) {},
                                    .onRefusal = [](const auto&... /*all*/) {}};
    std::function<void(const std::string& room, const std::string& message)> onLog =
        [](const auto& /*room*/, const auto& /*message*/) {};

private:
    void offload(server::JobOrder order, std::function<void()> job) override;
    void post(std::function<void()> event) override { events_.post(std::move(event)); }
    std::shared_ptr<server::RoomHandle> launch(const std::string& name,
                                               std::shared_ptr<protocol::Storage> journal,
                                               server::RoomStart start,
                                               server::RoomListeners ofDirectory) override;
    [[nodiscard]] std::uint64_t unixMicros() const override { return now_; }
    void log(server::LogLevel /*level*/, const std::string& room, Optional<Tick> /*tick*/,
             const std::string& message) override {
        onLog(room, message);
    }

    void deliverAnswers();

    // These two are first, because whatever holds a request adds to them as it is destroyed.
    std::deque<std::function<void()>> answers_;
    std::size_t unanswered_ = 0;

    Store& store_;
    const Micros& now_;
    /// Each thread starts as a copy of this one.
    const Lane idleLane_;
    Lane jobs_{idleLane_};
    Lane events_{idleLane_};
    /// By when they end.
    std::multimap<Micros, std::function<void()>> recoveries_;
    Micros nextSweep_ = 0;
    bool failedToStart_ = false;
    std::vector<std::weak_ptr<HostedRoom>> rooms_;

public:
    server::RoomDirectory directory;
};

}  // namespace pawl::simnet
