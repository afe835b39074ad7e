// A server and its clients in one thread and on one simulated clock. All that happens follows from
// the seed.
#pragma once

#include <list>

#include "pawl/client/core.hpp"
#include "simnet/server.hpp"

namespace pawl::simnet {

/// A game process around a real client core.
class Peer {
public:
    Peer(client::Options options, Route path, bool recordJournal, std::uint64_t seed)
        : core(std::move(options), recordJournal), route(path), random_(seed) {}

    /// Takes a frame, if one is due.
    void step(Server& server, Micros now);
    /// Breaks the connection. An end that is not told finds out by its timeout.
    void breakConnection(bool tellClient, bool tellServer, Micros now);

    [[nodiscard]] const client::Status& status() const { return core.status(); }
    [[nodiscard]] bool live() const { return status().phase == client::Phase::live; }
    /// The run of the server that it last connected to.
    [[nodiscard]] std::size_t serverRun() const { return serverRun_; }

    template <class T>
    [[nodiscard]] std::vector<T> heard() const {
        std::vector<T> found;
        for (const client::Notice& notice : notices) {
            if (const T* each = std::get_if<T>(&notice)) found.push_back(*each);
        }
        return found;
    }

    client::Core core;
    Route route;
    Micros frameMicros = 16 * millis;
    /// How much faster its clock runs than the server's.
    std::int64_t driftPerMillion = 0;
    /// The process is stopped.
    bool frozen = false;
    /// Called before each exchange, as a game reads its input.
    std::function<void()> onFrame;
    /// If it is set, notices go to it and are not kept.
    std::function<void(const client::Notice&)> onNotice;
    std::vector<client::Notice> notices;
    Bytes journal;
    /// Over all its connections.
    std::uint64_t sentBytes = 0;

private:
    void perform(const client::Output& out, Micros now);

    Random random_;
    Micros clockOrigin_ = random_.between<Micros>(-1'000'000 * seconds, 1'000'000 * seconds);
    Micros nextFrame_ = 0;
    Optional<Micros> connectsAt_;
    std::shared_ptr<Connection> connection_;
    std::size_t serverRun_ = 0;
    bool busy_ = false;
    bool laneOffered_ = false;
};

class Cluster {
public:
    /// The server is started.
    explicit Cluster(ServerSetup setup, std::uint64_t seed = 1);

    Peer& add(client::Options options = {}, Route route = {}, bool recordJournal = false);
    void step();
    void runFor(Micros duration);
    /// False if `done` has not come true within `limit`.
    [[nodiscard]] bool runUntil(const std::function<bool()>& done, Micros limit = 30 * seconds);
    /// Runs until the room has taken this many more ticks.
    [[nodiscard]] bool runTicks(Tick ticks);

    Micros now = 0;
    Micros stepMicros = 2 * millis;
    Random random;
    /// Before the server, whose connections point at their routes.
    std::list<Peer> peers;
    Server server;
};

}  // namespace pawl::simnet
