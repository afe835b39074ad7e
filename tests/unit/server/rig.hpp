// A real Room with a fake clock, network and disk.
#pragma once

#include <list>

#include "core/room.hpp"

namespace pawl::server::test {

/// A floor, a crate above it, and a weight on a rope that breaks at 100 N.
World makeTestWorld();

class FakeDisk : public protocol::MemoryStorage {
public:
    /// A full disk takes half of the bytes.
    void append(const std::string& name, protocol::ByteView bytes) override;
    void sync(const std::string& name) override;
    /// What a power cut would leave.
    [[nodiscard]] std::shared_ptr<FakeDisk> afterPowerCut() const;

    bool full = false;
    bool syncFails = false;

private:
    std::map<std::string, Bytes> synced_;
};

/// A client. As a replica it follows the ticks and reports a wrong hash; `pings` keeps it alive.
struct Peer {
    ConnectionId connection = 0;
    bool reading = true;
    bool pings = true;
    bool closed = false;
    std::vector<Frame> unread{};
    std::size_t unreadBytes = 0;
    std::size_t bytesRead = 0;
    std::vector<wire::ServerMessage> heard{};

    Optional<World> world{};
    Bytes snapshot{};
    std::size_t mismatches = 0;
    protocol::RecentInputs recentInputs{};
    std::vector<wire::Reply> packedReplies{};

    template <class Message>
    [[nodiscard]] std::vector<Message> all() const {
        std::vector<Message> found;
        for (const wire::ServerMessage& message : heard) {
            if (const auto* each = std::get_if<Message>(&message)) found.push_back(*each);
        }
        return found;
    }
    /// Throws if there is none.
    template <class Message>
    [[nodiscard]] Message last() const {
        const std::vector<Message> found = all<Message>();
        return found.at(found.size() - 1);
    }
    [[nodiscard]] std::vector<wire::Reply> replies() const;
    /// Throws if no snapshot has come.
    [[nodiscard]] World& replica();
};

struct RigOptions {
    RoomSettings settings{};
    RoomLimits limits{};
    std::shared_ptr<Rules> rules{};
    std::vector<protocol::ScriptedCommand> script{};
    /// If it holds a journal, the room resumes.
    std::shared_ptr<FakeDisk> disk = std::make_shared<FakeDisk>();
    Optional<double> stagger{};
    /// The game's settings.
    std::string game{};
    /// For a new room.
    protocol::RulesFile rulesFile{};
    std::shared_ptr<rules::SharedRules> sharedRules{};
    /// If it is not empty, the room goes on from this export.
    Bytes imported{};
};

class Rig final : public RoomHost {
public:
    explicit Rig(RigOptions options = {}, World world = makeTestWorld());

    /// `protocol`, `revision` and a `closeReasons` of 0 are filled in. The server is open.
    Peer& connect(wire::Hello hello = {});
    Peer& watch() { return connect({.feed = wire::Feed::replica, .role = Role::spectator}); }
    Peer& play(const std::string& name) { return connect({.role = Role::player, .player = name}); }
    void say(const Peer& peer, const wire::ClientMessage& message);
    void sayBytes(const Peer& peer, const Bytes& frame);
    void hangUp(Peer& peer);

    /// Lets time pass, and wakes the room whenever it asks.
    void pass(Time duration);
    /// The same, until the world has taken this many more ticks.
    void tick(Tick count = 1);
    /// Runs jobs and delivers frames until there are none.
    void settle();

    [[nodiscard]] Room& room() const { return *room_; }
    [[nodiscard]] const World& world() const { return room_->world(); }
    [[nodiscard]] bool logged(std::string_view text) const;
    /// The world that a restart would give.
    [[nodiscard]] World recover() const;

    Time now = std::chrono::hours(1);
    std::shared_ptr<FakeDisk> disk;
    std::vector<Bytes> bundles;
    /// Jobs of a kind that is held wait until it is let go.
    Optional<JobKind> held;

private:
    struct Job {
        JobKind kind;
        std::function<void()> work;
        std::function<void(Time)> done;
    };

    void send(ConnectionId connection, Frame frame) override;
    [[nodiscard]] std::size_t backlogBytes(ConnectionId connection) const override;
    void close(ConnectionId connection) override;
    void offload(JobKind kind, std::function<void()> work, std::function<void(Time)> done) override;
    void log(LogLevel level, Tick tick, std::string_view message) override;

    bool runJob();
    bool deliver(Peer& peer);
    void follow(Peer& peer, const wire::ServerMessage& message);
    bool wakeBefore(Time end);

    std::deque<Peer> peers_;
    std::list<Job> jobs_;
    std::string log_;
    Time nextPing_{};
    std::unique_ptr<Room> room_;
};

}  // namespace pawl::server::test
