#include "frames.hpp"

#include <algorithm>

#include "pawl/protocol/json.hpp"
#include "pawl/server/viewer_frames.hpp"
#include "survey.hpp"

namespace pawl::viewer {
namespace {

wire::BodyPose poseOf(const BodyState& body) {
    return {body.id, body.position, body.angle, body.awake};
}

/// An event for each switch that is on. Only a world's image tells which those are.
std::vector<Event> switchesOn(const World& world) {
    const auto isSwitch = [&](Id id) { return world.partDef(id).type == PartType::button; };
    if (std::ranges::none_of(world.list(EntityType::part), isSwitch)) return {};
    const StateImage image = world.labelledImage();
    const TableImage& parts = *std::ranges::find(image.tables, "parts", &TableImage::name);
    const Column& on = *std::ranges::find(parts.columns, "on", &Column::name);
    std::vector<Event> events;
    for (std::size_t row = 0; row < parts.entities.size(); ++row) {
        if (on.values[row * on.width] == 0) continue;
        events.push_back({.type = EventType::switchOn, .subject = parts.entities[row]});
    }
    return events;
}

class FrameWriter {
public:
    FrameWriter(const World& world, std::span<const Id> inspect)
        : world_(world), inspect_(inspect) {}

    void addWorld() {
        add(wire::Welcome{.tick = world_.tick(),
                          .tickRate = world_.settings().tickRate.value_or(0)});
        for (const server::Frame& frame : server::describeWorld(world_)) add(frame);
        add(wire::Events{world_.tick(), switchesOn(world_)});
    }

    void addStep(std::span<const Command> commands, const TickResult& result) {
        const server::TickChanges changes = server::describeChanges(world_, commands, result);
        for (const server::Frame& frame : changes.definitions) add(frame);
        wire::Events events{world_.tick()};
        for (const Event& event : result.events) {
            if (!protocol::isContactEvent(event.type)) events.events.push_back(event);
            if (isBreak(event) && world_.find(EntityType::body, event.bodyB)) {
                broken_.push_back(poseOf(world_.body(event.bodyB)));
            }
        }
        if (!events.events.empty()) add(std::move(events));
        add(changes.removed);
    }

    void addReadings() {
        if (inspect_.empty() && broken_.empty()) return;
        wire::Poses poses{.tick = world_.tick(), .bodies = std::exchange(broken_, {})};
        server::addReadings(poses, world_, inspect_);
        add(std::move(poses));
    }

    std::string finish() {
        wire::Poses poses{.tick = world_.tick(),
                          .hash = world_.hash(),
                          .joints = server::readJointLoads(world_),
                          .belts = server::readBelts(world_)};
        for (const BodyState& body : world_.bodies()) poses.bodies.push_back(poseOf(body));
        server::addReadings(poses, world_, inspect_);
        add(std::move(poses));
        return std::move(out_);
    }

private:
    void add(const wire::ServerMessage& message) { add(server::makeFrame(message)); }
    void add(const server::Frame& frame) {
        if (frame) out_ += protocol::asText(*frame);
    }

    const World& world_;
    std::span<const Id> inspect_;
    /// The bodies whose joints or belts broke in the last step, to show where.
    std::vector<wire::BodyPose> broken_;
    std::string out_;
};

}  // namespace

std::string writeFrames(replay::Playback& playback, const FrameRequest& request) {
    playback.seek(request.from);
    const World& world = playback.world();
    FrameWriter writer(world, request.inspect);
    if (request.fresh) writer.addWorld();
    while (world.tick() < request.to) {
        writer.addReadings();
        if (!playback.step()) throw Error(ErrorCode::notFound, "the journal has changed");
        writer.addStep(playback.sealed().commands, playback.result());
        if (playback.anchor()) writer.addWorld();
    }
    return writer.finish();
}

}  // namespace pawl::viewer
