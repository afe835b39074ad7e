// A real Room on a simulated thread. Its clients are visitors, who only come and go.
#pragma once

#include <set>

#include "core/directory_host.hpp"
#include "simnet/life_cycle/lane.hpp"

namespace pawl::simnet {

/// One with no name is a spectator.
struct Visitor {
    std::string name{};
    /// Among those who are kept out, an empty one stands for every ticket.
    std::string ticket{};
    auto operator<=>(const Visitor&) const = default;
};

class HostedRoom final : public server::RoomHandle, private server::RoomHost {
public:
    struct Listeners {
        std::function<void()> onEnded{};
        std::function<void(const server::RoomInfo&, const Visitor&)> onWelcome;
        /// Only for a visitor who had been welcomed.
        std::function<void(const server::RoomInfo&, const wire::Goodbye&)> onGoodbye;
        /// Once the kick or ban is in the journal.
        std::function<void(const server::RoomInfo&, const Visitor&)> onKeptOut;
        std::function<void(wire::CloseReason)> onRefusal;
    };

    HostedRoom(const Micros& now, const Lane& lane, server::RoomSetup setup,
               server::RoomStart start, Listeners listeners);

    void visit(std::function<void(server::Room&, server::Time)> action) override;
    [[nodiscard]] server::RoomInfo info() const override { return info_; }
    void publishInfo() override { info_ = room_->info(); }
    [[nodiscard]] server::Time busyFor() const override { return {}; }

    /// Does what is due.
    void step();
    void addVisitor(const Visitor& visitor = {});
    /// As an admin.
    void ban(const std::string& name);
    void dropVisitors();
    [[nodiscard]] bool ended() const { return room_ == nullptr; }

    /// Its thread is held, as by a tick that does not end.
    bool stuck = false;

private:
    void send(server::ConnectionId connection, server::Frame frame) override;
    [[nodiscard]] std::size_t backlogBytes(server::ConnectionId /*connection*/) const override {
        return 0;
    }
    void close(server::ConnectionId connection) override { welcomed_.erase(connection); }
    void offload(server::JobKind kind, std::function<void()> work,
                 std::function<void(server::Time)> done) override;
    void log(server::LogLevel /*level*/, Tick /*tick*/, std::string_view /*message*/) override {}

    void afterEvent();
    [[nodiscard]] server::Time time() const { return std::chrono::microseconds(now_); }

    const Micros& now_;
    Lane events_;
    Lane jobs_;
    Listeners listeners_;
    bool started_ = false;
    server::ConnectionId lastConnection_ = 0;
    std::set<server::ConnectionId> welcomed_;
    std::map<server::ConnectionId, Visitor> visitors_;
    /// By the tick in which the rules kicked them.
    std::multimap<Tick, Visitor> kicked_;
    std::unique_ptr<server::Room> room_;
    server::RoomInfo info_;
};

}  // namespace pawl::simnet
