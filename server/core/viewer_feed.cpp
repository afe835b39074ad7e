#include "core/viewer_feed.hpp"

#include <cmath>

#include "pawl/protocol/touch_events.hpp"

namespace pawl::server {
namespace {

using Phase = ViewerStream::Phase;

/// A tick's replies and heartbeat are smaller, so a larger backlog means a slow network.
constexpr std::size_t clearBacklogBytes = 4096;
/// A viewer lags once its queue is one part in this many full. It is spared for a while after,
/// or the queue would never clear for its poses.
constexpr std::size_t laggingShare = 8;
constexpr Tick laggingTicks = 300;
constexpr Range rateRange{0, 1000};

bool isViewer(const Client& client, Phase phase) {
    return client.feed == wire::Feed::viewer && client.viewer.phase == phase;
}

bool inView(const PoseView& view, const BodyState& body) {
    const Point at = body.position;
    return body.type == BodyType::fixed || (at.x >= view.lower.x && at.x <= view.upper.x &&
                                            at.y >= view.lower.y && at.y <= view.upper.y);
}

bool givesSamePoses(const wire::View& a, const wire::View& b) {
    return a.poses == b.poses && a.jointLoads == b.jointLoads && a.belts == b.belts &&
           a.inspect == b.inspect;
}

bool posesFallDue(Tick tick, std::uint32_t tickRate, double rateHertz) {
    const auto slot = [&](Tick at) {
        return std::floor(static_cast<double>(at) * rateHertz / tickRate);
    };
    return tickRate == 0 || slot(tick) != slot(tick - 1);
}

void putOff(EntitySet& outdated, const EntitySet& redefined, const TickResult& result) {
    for (const Change& change : result.changes) {
        if (change.removed) outdated.erase({change.type, change.id});
    }
    outdated.insert(redefined.begin(), redefined.end());
}

Frame eventsFrame(const TickResult& result, std::uint32_t mask, bool lags) {
    wire::Events events{.tick = result.tick, .messages = result.messages};
    for (const Event& event : result.events) {
        if ((mask >> static_cast<unsigned>(event.type) & 1U) == 0) continue;
        if (lags && protocol::comesFromTouch(event.type)) {
            ++events.skipped;
        } else {
            events.events.push_back(event);
        }
    }
    if (events.events.empty() && events.messages.empty() && events.skipped == 0) return nullptr;
    return makeFrame(std::move(events));
}

}  // namespace

void ViewerFeed::setView(Client& client, const wire::View& view) {
    if (!rateRange.contains(view.rateHertz)) {
        throw Error(ErrorCode::outOfRange, "the view's rate_hertz must be from 0 to 1000");
    }
    client.viewer.encoder.setView(view.poses);
    client.viewer.view = view;
    client.viewer.viewChanged = true;
}

void ViewerFeed::loadNewViewers() {
    if (loading_) return;
    for (auto& [connection, client] : clients_) {
        if (!isViewer(client, Phase::waiting)) continue;
        client.viewer.phase = Phase::loading;
        loading_ = true;
    }
    if (!loading_) return;

    auto frames = std::make_shared<std::vector<Frame>>();
    jobs_.offloadWithCopy(
        timeline_.world(), [frames](const World& world) { *frames = describeWorld(world); },
        [this, frames, tick = timeline_.last()](Time /*now*/, const std::string& error) {
            if (!error.empty()) throw Error(ErrorCode::io, "cannot describe the world: " + error);
            for (auto& [connection, client] : clients_) {
                if (!isViewer(client, Phase::loading)) continue;
                client.viewer.phase = Phase::live;
                for (const Frame& frame : *frames) client.viewer.firstSet.push_back({tick, frame});
            }
            loading_ = false;
            loadNewViewers();
        });
}

void ViewerFeed::afterTick(std::span<const Command> commands, const TickResult& result,
                           std::uint32_t tickRate) {
    bodies_.reset();
    jointLoads_.reset();
    belts_.reset();
    plainPoses_.clear();

    const World& world = timeline_.world();
    Optional<TickChanges> allChanges;
    Optional<TickChanges> urgentChanges;
    EntitySet redefined;
    std::map<std::pair<std::uint32_t, bool>, Frame> eventFrames;
    for (auto& [connection, client] : clients_) {
        if (!isViewer(client, Phase::loading) && !isViewer(client, Phase::live)) continue;
        ViewerStream& stream = client.viewer;
        if (stream.queuedBytes > limits_.queueBytes) {
            clients_.dismiss(client, wire::CloseReason::tooSlow,
                             "this viewer is too far behind; it must read faster");
            continue;
        }
        if (stream.queuedBytes > limits_.queueBytes / laggingShare)
            stream.lagsUntil = result.tick + laggingTicks;
        const bool lags = result.tick < stream.lagsUntil;
        if (lags) {
            if (!urgentChanges) urgentChanges = describeChanges(world, commands, result, redefined);
            putOff(stream.outdated, redefined, result);
        } else if (!allChanges) {
            allChanges = describeChanges(world, commands, result);
        }
        const TickChanges& changes = lags ? *urgentChanges : *allChanges;
        const std::uint32_t mask = stream.view.eventMask & stream.knownEvents;
        const auto [events, isNew] = eventFrames.try_emplace({mask, lags});
        if (isNew) events->second = eventsFrame(result, mask, lags);

        for (const Frame& frame : changes.definitions) push(client, frame);
        push(client, events->second);
        push(client, changes.removed);
        stream.posesDue |= posesFallDue(result.tick, tickRate, stream.view.rateHertz);
    }
}

void ViewerFeed::push(Client& client, const Frame& frame) {
    if (!frame) return;
    client.viewer.queue.push_back({timeline_.world().tick(), frame});
    client.viewer.queuedBytes += frame->size();
}

void ViewerFeed::flush(Client& client) {
    ViewerStream& stream = client.viewer;
    if (stream.phase != Phase::live) return;
    const bool wasClear = clients_.backlogBytes(client) < clearBacklogBytes;
    sendQueued(client);
    if (stream.posesDue && stream.view.rateHertz > 0 && wasClear && !stream.unsentPoses &&
        stream.firstSet.empty() && clients_.hasRoomFor(client)) {
        const Frame poses = makePoses(stream);
        stream.posesDue = false;
        stream.viewChanged = false;
        stream.unsentPoses = poses.get();
        push(client, poses);
        sendQueued(client);
    }
    if (wasClear && !stream.outdated.empty()) {
        const EntitySet outdated = std::exchange(stream.outdated, {});
        for (const Frame& frame : describeEntities(timeline_.world(), outdated))
            push(client, frame);
        sendQueued(client);
    }
}

void ViewerFeed::finish(Client& client) {
    ViewerStream& stream = client.viewer;
    if (client.dismissal || stream.phase != Phase::live) return;
    for (Held<Frame>& held : stream.firstSet) clients_.sendFrame(client, std::move(held.item));
    for (Held<Frame>& held : stream.queue) clients_.sendFrame(client, std::move(held.item));
    stream.firstSet.clear();
    stream.queue.clear();
    const EntitySet outdated = std::exchange(stream.outdated, {});
    if (!outdated.empty()) {
        for (const Frame& frame : describeEntities(timeline_.world(), outdated))
            clients_.sendFrame(client, frame);
    }
    if (stream.view.rateHertz > 0) clients_.sendFrame(client, makePoses(stream));
}

void ViewerFeed::sendQueued(Client& client) {
    ViewerStream& stream = client.viewer;
    while (clients_.hasRoomFor(client)) {
        auto& source = stream.firstSet.empty() ? stream.queue : stream.firstSet;
        if (source.empty() || source.front().tick > timeline_.published()) return;
        Frame frame = std::move(source.front().item);
        source.pop_front();
        if (&source == &stream.queue) stream.queuedBytes -= frame->size();
        if (frame.get() == stream.unsentPoses) stream.unsentPoses = nullptr;
        stream.largestFrameBytes = std::max(stream.largestFrameBytes, frame->size());
        clients_.sendFrame(client, std::move(frame));
    }
}

Frame ViewerFeed::makePoses(ViewerStream& stream) {
    const wire::View& view = stream.view;
    if (!view.packed) {
        for (const auto& [other, frame] : plainPoses_) {
            if (givesSamePoses(other, view)) return frame;
        }
    }
    wire::Poses poses{timeline_.last(), timeline_.world().hash()};
    if (view.jointLoads) {
        if (!jointLoads_) jointLoads_ = readJointLoads(timeline_.world());
        poses.joints = *jointLoads_;
    }
    if (view.belts) {
        if (!belts_) belts_ = readBelts(timeline_.world());
        poses.belts = *belts_;
    }
    addReadings(poses, timeline_.world(), view.inspect);
    if (view.packed) {
        poses.packed = stream.encoder.encode(poses.tick, bodies());
        return makeFrame(std::move(poses));
    }
    for (const BodyState& body : bodies()) {
        if (inView(view.poses, body)) {
            poses.bodies.push_back({body.id, body.position, body.angle, body.awake});
        }
    }
    Frame frame = makeFrame(std::move(poses));
    // Bounded, since in a paused room no tick comes to clear it.
    constexpr std::size_t maxSharedViews = 4;
    if (plainPoses_.size() < maxSharedViews) plainPoses_.emplace_back(view, frame);
    return frame;
}

const std::vector<BodyState>& ViewerFeed::bodies() {
    if (!bodies_) bodies_ = timeline_.world().bodies();
    return *bodies_;
}

}  // namespace pawl::server
