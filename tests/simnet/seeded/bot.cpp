#include "simnet/seeded/bot.hpp"

#include "pawl/protocol/snapshot.hpp"
#include "simnet/scenes.hpp"
#include "simnet/seeded/rough_play.hpp"

namespace pawl::simnet {
namespace {

using std::to_string;

constexpr std::size_t maxOwnBodies = 2;

}  // namespace

Bot::Bot(Cluster& cluster, std::uint32_t index, Tally& tally)
    : cluster_(cluster),
      index_(index),
      tally_(tally),
      random_(cluster.random.next()),
      options_(chooseOptions()) {
    Route route{random_.between(0, 150) * millis, random_.between(0, 60) * millis,
                std::size_t{256} << random_.between(3U, 8U)};
    if (random_.oneIn(2)) route.lossPercent = random_.between(1U, 10U);
    if (random_.oneIn(2)) route.datagrams.duplicatePercent = random_.between(1U, 30U);
    if (random_.oneIn(4)) route.datagrams.maxBytes = random_.between(300U, 1000U);
    peer_ = &cluster.add(options_, route);
    peer_->frameMicros = random_.between(20, 60) * millis;
    peer_->driftPerMillion = random_.between(-20'000, 20'000);
    peer_->onFrame = [this] {
        witness();
        tallyLane();
        if (playing) play();
    };
    peer_->onNotice = [this](const client::Notice& notice) {
        std::visit([this](const auto& each) { this->hear(each); }, notice);
    };
}

client::Options Bot::chooseOptions() {
    client::Options options{.role = Role::player, .keepPoses = false};
    if (index_ > 0 && random_.oneIn(2)) {
        options.feed = random_.oneIn(3) ? wire::Feed::none : wire::Feed::viewer;
    } else if (random_.oneIn(2)) {
        options.prediction = {.rollbackTicks = 3, .maxInputDelayTicks = 2, .maxTicks = 8};
    }
    if (random_.oneIn(2)) options.player = "bot" + to_string(index_);
    if (!random_.oneIn(3)) options.lane = wire::LaneKind::dtls;
    options.view = {.rateHertz = 5, .poses = {posePrecision, posePrecision}, .packed = true};
    options.reconnectForMicros = 3600 * seconds;
    options.connectTimeoutMicros = 2 * seconds;
    options.maxTicksPerPoll = random_.between(4U, 32U);
    options.maxQueuedBytes = 256 << 10;
    options.onTick = [this](const World& world, const TickResult&) { verified(world); };
    options.tamper = [this](World& world) {
        if (!std::exchange(corruptionDue_, false)) return;
        StateImage image = world.labelledImage();
        protocol::flipBit(image, "ball", "position.x");
        world = World(image);
        corruptedTick_ = world.tick();
        ++corruptions_;
    };
    return options;
}

void Bot::tallyLane() {
    const client::Status& status = peer_->status();
    if (std::exchange(lane_, status.lane) != status.lane) {
        ++tally_["lanes: " + std::string(nameOf(status.lane))];
    }
    const std::uint64_t first = status.laneStatistics.bytesFirst;
    if (first > std::exchange(bytesFirst_, first)) ++tally_["lanes: ahead of the stream"];
}

bool Bot::submit(std::vector<Operation> operations) {
    const std::size_t padding = chatty_ && playing ? 4000 : 0;
    operations.emplace_back(PostGameMessage{index_, messageFor(submitted_ + 1, padding)});
    try {
        const client::Submitted submitted = peer_->core.submit(std::move(operations));
        submitted_ = submitted.command;
        own_.insert(own_.end(), submitted.ids.begin(), submitted.ids.end());
        return true;
    } catch (const Error& error) {
        if (error.code() != ErrorCode::limit) throw;
        ++tally_["client queues filled"];
        return false;
    }
}

void Bot::play() {
    if (random_.oneIn(30)) peer_->core.setControl(0, random_.oneIn(2) ? random_.signedUnit() : 0);
    if (random_.oneIn(20)) peer_->core.setButton(0, random_.oneIn(2));
    if (random_.oneIn(chatty_ ? 2 : 8)) submit({chooseOperation()});
    if (rough && peer_->live() && random_.oneIn(12)) {
        submit(roughCommand(random_, own_, tally_));
    }
}

Operation Bot::chooseOperation() {
    const auto kind = random_.between(0, 9);
    if (kind == 0) return DestroyBody{"no such body"};
    // The rules veto this.
    if (kind == 1) return ApplyTorque{"crate", 1};
    if (kind < 4 && own_.size() < maxOwnBodies && peer_->live()) {
        return box("", {8.0 * random_.signedUnit(), 3});
    }
    if (kind < 4 && !own_.empty()) {
        const Id oldest = own_.front();
        own_.erase(own_.begin());
        return DestroyBody{oldest};
    }
    const Ref target = kind < 7 && !own_.empty() ? Ref(own_.back()) : Ref("ball");
    return ApplyImpulse{target, {random_.signedUnit(), 2}};
}

void Bot::witness() {
    const client::Status& status = peer_->status();
    if (status.durableTick > durableTick_) {
        durableTick_ = status.durableTick;
        testimony.claims.push_back({serverRun_, durableTick_, {}, true});
    }
    const std::vector<Pose>& poses = peer_->core.scenery().poses;
    const Tick posesTick = peer_->core.scenery().posesTick;
    if (peer_->live() && !poses.empty() && std::exchange(posesTick_, posesTick) != posesTick) {
        testimony.claims.push_back({serverRun_, posesTick, {}, false, poses});
    }
    // Two queues of commands, and what one read can bring.
    require(status.queuedBytes <= 3 * options_.maxQueuedBytes + 2 * peer_->route.windowBytes,
            [&] { return "a client holds " + to_string(status.queuedBytes) + " bytes"; });
    if (const World* predicted = peer_->core.predicted()) {
        const Tick most = options_.prediction ? options_.prediction->maxTicks : 0;
        require(predicted->tick() >= status.tick && predicted->tick() <= status.tick + most,
                [&] { return "prediction is at tick " + to_string(predicted->tick()); });
    }
}

void Bot::verified(const World& world) {
    testimony.claims.push_back({peer_->serverRun(), world.tick(), world.hash()});
    ++tally_["ticks verified"];
}

void Bot::hear(const client::Reply& reply) {
    auto& answers = testimony.answers;
    const bool inTurn =
        reply.revised ? reply.command <= answers.size() : reply.command == answers.size() + 1;
    require(inTurn, [&] { return "the reply to " + to_string(reply.command) + " is out of turn"; });
    answers.resize(std::max<std::size_t>(answers.size(), reply.command));
    answers[reply.command - 1] = reply;
    if (reply.outcome.ok()) testimony.claims.push_back({serverRun_, reply.tick + 1});
    ++tally_["replies: " + std::string(reply.outcome.ok() ? "ok" : nameOf(reply.outcome.code))];
    if (reply.revised) ++tally_["replies revised after a power cut"];
}

void Bot::hear(const client::EventNotice& notice) {
    if (notice.prediction == 0) return;
    const bool sound = notice.certainty == client::Certainty::predicted
                           ? openPredictions_.insert(notice.prediction).second
                           : openPredictions_.erase(notice.prediction) == 1;
    require(sound, [&] { return "prediction " + to_string(notice.prediction) + " came twice"; });
    ++tally_["predicted events: " + std::string(nameOf(notice.certainty))];
}

void Bot::hear(const client::Loaded& loaded) {
    ++tally_["loads: " + std::string(nameOf(loaded.cause))];
}

void Bot::hear(const client::Connected& connected) {
    serverRun_ = peer_->serverRun();
    if (connected.resumed) ++tally_["resumes"];
}

void Bot::hear(const client::Disconnected& lost) {
    if (const auto& trace = cluster_.server.trace) {
        trace("client " + to_string(index_) + ": " + lost.message);
    }
    require(lost.retrying || lost.reason == wire::CloseReason::leaving,
            [&] { return "client " + to_string(index_) + " gave up: " + lost.message; });
    ++tally_["disconnects: " + std::string(lost.reason ? nameOf(*lost.reason) : "broken")];
}

void Bot::hear(const wire::Desync& desync) {
    const bool named = desync.entity == "ball" && desync.fieldName == "position.x";
    require(corruptions_ > 0 && desync.tick == corruptedTick_ && (named || desync.entity.empty()),
            [&] {
                return "a false desync at tick " + to_string(desync.tick) + " " + desync.entity +
                       " " + desync.fieldName;
            });
    if (named) ++tally_["desyncs named"];
}

bool Bot::settled() const {
    const auto& answers = testimony.answers;
    return peer_->live() && answers.size() == submitted_ &&
           (answers.empty() || answers.back().tick < peer_->status().durableTick);
}

Tick Bot::tickReached() const {
    return options_.feed == wire::Feed::viewer ? peer_->core.scenery().posesTick
                                               : peer_->status().tick;
}

std::string Bot::describe() const {
    const client::Status& status = peer_->status();
    return "client " + to_string(index_) + " is " + std::string(nameOf(status.phase)) +
           " at tick " + to_string(tickReached()) + ", durable to " +
           to_string(status.durableTick) + ", with " + to_string(testimony.answers.size()) +
           " of " + to_string(submitted_) + " commands answered";
}

void Bot::checkAtEnd() const {
    const client::Status& status = peer_->status();
    require(status.desyncs == corruptions_, [&] {
        return to_string(corruptions_) + " corruptions gave " + to_string(status.desyncs) +
               " desyncs";
    });
    require(openPredictions_.empty(), [] { return "a predicted event never got its verdict"; });
    tally_["rollbacks"] += status.rollbacks;
}

}  // namespace pawl::simnet
