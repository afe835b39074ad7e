// A client that plays at random, checks the SDK's promises as it goes, and keeps its testimony.
#pragma once

#include <set>

#include "simnet/seeded/audit.hpp"

namespace pawl::simnet {

class Bot {
public:
    static constexpr double posePrecision = 0.001;

    Bot(Cluster& cluster, std::uint32_t index, Tally& tally);
    Bot(const Bot&) = delete;
    Bot(Bot&&) = delete;
    Bot& operator=(const Bot&) = delete;
    Bot& operator=(Bot&&) = delete;
    ~Bot() = default;

    /// Sends a command that the room should accept, unless the queue is full.
    bool submit(std::vector<Operation> operations = {});
    /// Damages a replica's world at its next tick, once in its life.
    void corrupt() { corruptionDue_ = corruptions_ == 0; }
    /// Connected, with every command answered and all of those durable.
    [[nodiscard]] bool settled() const;
    /// The last tick that its feed has brought, with all that came before it.
    [[nodiscard]] Tick tickReached() const;
    /// How far it has got, for a complaint.
    [[nodiscard]] std::string describe() const;
    /// After the room has stopped and the client has closed.
    void checkAtEnd() const;

    Peer& peer() { return *peer_; }
    bool playing = true;
    /// It also sends what `roughCommand` makes.
    bool rough = false;
    Testimony testimony;

private:
    client::Options chooseOptions();
    void play();
    Operation chooseOperation();
    void witness();
    void tallyLane();
    void verified(const World& world);
    void hear(const client::Reply& reply);
    void hear(const client::EventNotice& notice);
    void hear(const client::Loaded& loaded);
    void hear(const client::Connected& connected);
    void hear(const client::Disconnected& lost);
    void hear(const wire::Desync& desync);
    void hear(const auto& /*other*/) {}

    Cluster& cluster_;
    std::uint32_t index_;
    Tally& tally_;
    Random random_;
    client::Options options_;
    Peer* peer_ = nullptr;
    /// Large messages are what fill queues.
    bool chatty_ = random_.oneIn(8);

    client::CommandNumber submitted_ = 0;
    std::vector<Id> own_;
    std::set<std::uint64_t> openPredictions_;
    /// The server run that the client's status speaks of.
    std::size_t serverRun_ = 0;
    Tick durableTick_ = 0;
    Tick posesTick_ = 0;
    bool corruptionDue_ = false;
    std::uint64_t corruptions_ = 0;
    Tick corruptedTick_ = 0;
    protocol::LaneState lane_ = protocol::LaneState::down;
    std::uint64_t bytesFirst_ = 0;
};

}  // namespace pawl::simnet
