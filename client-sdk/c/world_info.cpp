// What drawing and rules ask of a world as a whole, and of a body's frame.
#include "handles.hpp"
#include "pawl/turn.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

struct EntitySummary {
    EntityType entity = EntityType::body;
    std::int32_t type = 0;
    PlayerId owner = hostPlayer;
    std::string name{};
    std::string tag{};
};

EntitySummary summaryOf(const JointDef& joint) {
    return {EntityType::joint, toC(joint.type), joint.owner.value_or(hostPlayer), joint.name,
            joint.tag};
}

Optional<EntitySummary> summaryIn(const World& world, Id id) {
    if (world.find(EntityType::joint, id)) return summaryOf(world.jointDef(id));
    if (!world.find(EntityType::body, id)) return {};
    const BodyState body = world.body(id);
    return EntitySummary{EntityType::body, toC(body.type), body.owner, world.name(id),
                         world.tag(id)};
}

Optional<EntitySummary> summaryIn(const client::Scenery& scenery, Id id) {
    if (scenery.joints.contains(id)) return summaryOf(scenery.joints.at(id));
    if (!scenery.bodies.contains(id)) return {};
    const BodyDef& body = scenery.bodies.at(id);
    return EntitySummary{EntityType::body, toC(body.settings.type.value_or(BodyType::dynamic)),
                         body.owner.value_or(hostPlayer), body.name, body.tag};
}

}  // namespace

pawl_code pawl_world_entity(pawl_world* world, pawl_id id, pawl_entity* entity, size_t size) {
    return guarded([&] {
        const World* replica = required(world, "the world").replicaIfAny();
        const Optional<EntitySummary> found = replica != nullptr
                                                  ? summaryIn(*replica, fromC(id))
                                                  : summaryIn(world->scenery(), fromC(id));
        if (!found) {
            throw Error(ErrorCode::notFound, "there is no body or joint " + toString(fromC(id)));
        }
        pawl_world::Answers& answers = world->answers;
        answers.entityName = found->name;
        answers.entityTag = found->tag;
        giveStruct(pawl_entity{answers.entityName.c_str(), answers.entityTag.c_str(),
                               toC(found->entity), found->type, found->owner, 0},
                   entity, size);
    });
}

pawl_code pawl_world_status(pawl_world* world, pawl_world_info* info, size_t size) {
    return guarded([&] {
        const World& replica = required(world, "the world").replica();
        const WorldSettings settings = replica.settings();
        const Counts counts = replica.counts();
        giveStruct(pawl_world_info{.tick = replica.tick(),
                                   .seed = settings.seed.value_or(0),
                                   .gravity = toC(settings.gravity.value_or(Vec2{})),
                                   .tick_rate = settings.tickRate.value_or(0),
                                   .substeps = settings.substeps.value_or(0),
                                   .bodies = counts.bodies,
                                   .awake_bodies = counts.awakeBodies,
                                   .joints = counts.joints,
                                   .contacts = counts.contacts},
                   info, size);
    });
}

pawl_code pawl_world_poses(pawl_world* world, size_t itemSize, const pawl_pose** poses,
                           size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, poses, count);
        std::vector<BodyState> bodies = required(world, "the world").replica().bodies();
        std::ranges::sort(bodies, {}, &BodyState::id);
        request.answer(world->answers.poses, bodies, [](const BodyState& body) {
            return pawl_pose{toC(body.id), toC(body.position), body.angle, toC(body.awake), 0};
        });
    });
}

pawl_code pawl_world_local_point(pawl_world* world, pawl_id body, pawl_point point,
                                 pawl_point* local) {
    return guarded([&] {
        required(local, "local") = {};
        const BodyState frame = required(world, "the world").replica().body(fromC(body));
        const Point origin = frame.position;
        *local = toC(turned({point.x - origin.x, point.y - origin.y}, -frame.angle));
    });
}

pawl_code pawl_world_world_point(pawl_world* world, pawl_id body, pawl_point local,
                                 pawl_point* point) {
    return guarded([&] {
        required(point, "point") = {};
        const BodyState frame = required(world, "the world").replica().body(fromC(body));
        const Point offset = turned(fromC(local), frame.angle);
        *point = {frame.position.x + offset.x, frame.position.y + offset.y};
    });
}
