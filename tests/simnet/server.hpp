// A server process around a real Room, with a simulated clock, disk, network and thread pool.
#pragma once

#include "core/room.hpp"
#include "simnet/disk.hpp"
#include "simnet/network.hpp"

namespace pawl::simnet {

struct ServerSetup {
    std::function<World()> makeWorld{};
    server::RoomSettings settings{};
    server::RoomLimits limits{};
    std::shared_ptr<server::Rules> rules{};
    /// The longest that a job waits for a thread, and its result for the room.
    Micros jobDelay = 10 * millis;
    /// For a new room. After that they come from its journal.
    protocol::RulesFile rulesFile{};
    std::shared_ptr<rules::SharedRules> sharedRules{};
    /// JSON, for the `start` of the rules.
    std::string gameSettings{};
};

class Server : private server::RoomHost {
public:
    /// One life of the process.
    struct Run {
        /// Where its journal ended when it started.
        Tick recoveredTick = 0;
        bool afterPowerCut = false;
    };

    Server(ServerSetup setup, std::uint64_t seed, const Micros& now);

    /// Recovers the journal, if there is one. It stays down if the disk fails meanwhile.
    void start();
    void kill();
    /// Also kills it, and its clients hear nothing of that.
    void cutPower();
    /// As on SIGTERM: it goes down once it has finished.
    void shutDown();
    /// Does what is due.
    void step();
    /// Null if it is down.
    std::shared_ptr<Connection> accept(const Route& route);

    [[nodiscard]] bool running() const { return room_ != nullptr; }
    [[nodiscard]] server::Room& room() { return *room_; }
    [[nodiscard]] server::Time time() const { return std::chrono::microseconds(now_); }
    [[nodiscard]] const ServerSetup& setup() const { return setup_; }

    std::shared_ptr<Disk> disk;
    std::vector<Run> runs;
    std::vector<Bytes> bundles;
    std::size_t largestBacklogBytes = 0;
    /// Gets the room's log.
    std::function<void(std::string_view)> trace;

private:
    void send(server::ConnectionId connection, server::Frame frame) override;
    [[nodiscard]] std::size_t backlogBytes(server::ConnectionId connection) const override;
    void close(server::ConnectionId connection) override;
    void offload(server::JobKind kind, std::function<void()> work,
                 std::function<void(server::Time)> done) override;
    void log(server::LogLevel level, Tick tick, std::string_view message) override;

    /// False once the connection is over.
    bool serve(server::ConnectionId id, Connection& connection);
    void receive(server::ConnectionId id, Connection& connection, protocol::ByteView frame);
    bool transmit(Connection& connection);
    void readFrames(server::ConnectionId id, Connection& connection, protocol::ByteView bytes);
    void sendDatagrams(Connection& connection);

    ServerSetup setup_;
    Random random_;
    const Micros& now_;
    bool powerWasCut_ = false;
    server::ConnectionId lastConnection_ = 0;
    std::map<server::ConnectionId, std::shared_ptr<Connection>> connections_;
    std::multimap<Micros, std::function<void()>> jobs_;
    std::unique_ptr<server::Room> room_;
};

}  // namespace pawl::simnet
