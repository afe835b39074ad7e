#include "handles.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

QueryFilter filterOf(const pawl_filter* filter) {
    if (filter == nullptr) return {};
    return {filter->mask, filter->sensors != 0, fromC(filter->ignore_body)};
}

QueryFilter sizedFilterOf(const pawl_query_filter* filter, std::size_t size) {
    if (filter == nullptr) return {};
    const pawl_query_filter given = takeStruct(*filter, size, {});
    return {given.mask, given.sensors != 0, fromC(given.ignore_body), given.skip_one_way == 0};
}

ShapeDef shapeOf(const pawl_shape* pointer, std::size_t size) {
    const pawl_shape given = takeStruct(required(pointer, "the shape"), size, {});
    if (given.vertex_count > limits::outlineVertices.value) {
        throw Error(ErrorCode::limit, "a shape may have at most " +
                                          std::to_string(limits::outlineVertices.value) +
                                          " vertices");
    }
    ShapeDef shape{.type = enumFromC<ShapeType>(given.type, "a shape's type"),
                   .radius = given.radius,
                   .center = fromC(given.center),
                   .halfExtents = fromC(given.half_extents),
                   .angle = given.angle,
                   .a = fromC(given.a),
                   .b = fromC(given.b),
                   .loop = given.loop != 0};
    for (std::size_t i = 0; i < given.vertex_count; ++i) {
        shape.vertices.push_back(fromC((&required(given.vertices, "vertices"))[i]));
    }
    return shape;
}

pawl_hit castToC(const CastHit& hit) {
    const Cell cell = hit.cell.value_or(Cell{});
    return {toC(hit.body),   hit.shape, hit.fraction, toC(hit.point),
            toC(hit.normal), cell.x,    cell.y};
}

pawl_hit overlapToC(const ShapeRef& overlap) {
    const Cell cell = overlap.cell.value_or(Cell{});
    return {toC(overlap.body), overlap.shape, 0, {}, {}, cell.x, cell.y};
}

pawl_touch touchToC(const SlideTouch& touch) {
    return {toC(touch.body), touch.shape, toC(touch.atEnd), toC(touch.point), toC(touch.normal)};
}

pawl_contact contactToC(const BodyContact& contact) {
    const Cell cell = contact.cell.value_or(Cell{});
    return {toC(contact.other),
            contact.shape,
            contact.otherShape,
            toC(contact.point),
            toC(contact.normal),
            contact.separation,
            contact.impulse,
            toC(contact.sensor),
            0,
            cell.x,
            cell.y};
}

std::vector<Id> viewedJointsOf(const client::Scenery& scenery, Id body) {
    if (!scenery.bodies.contains(body)) {
        throw Error(ErrorCode::notFound, "there is no body " + toString(body));
    }
    std::vector<Id> found;
    for (const auto& [id, joint] : scenery.joints) {
        if (joint.bodyA.id == body || joint.bodyB.id == body) found.push_back(id);
    }
    return found;
}

}  // namespace

pawl_code pawl_world_contacts_of(pawl_world* world, pawl_id body, size_t itemSize,
                                 const pawl_contact** contacts, size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, contacts, count);
        const World& replica = required(world, "the world").replica();
        request.answer(world->answers.contacts, replica.contactsOf(fromC(body)), contactToC);
    });
}

pawl_code pawl_world_character(pawl_world* world, pawl_id body, pawl_character* character,
                               size_t size) {
    return guarded([&] {
        const Optional<CharacterState> state =
            required(world, "the world").replica().character(fromC(body));
        if (!state) {
            throw Error(ErrorCode::notFound,
                        "body " + toString(fromC(body)) + " is not a character");
        }
        giveStruct(pawl_character{.ground = toC(state->ground),
                                  .ground_shape = state->groundShape,
                                  .air_ticks = state->airTicks,
                                  .normal = toC(state->normal),
                                  .foot = toC(state->foot),
                                  .ground_velocity = toC(state->groundVelocity),
                                  .move = state->move,
                                  .grounded = toC(state->grounded),
                                  .seated = toC(state->seated),
                                  .reserved = 0},
                   character, size);
    });
}

pawl_code pawl_world_joints_of(pawl_world* world, pawl_id body, const pawl_id** ids,
                               size_t* count) {
    return guarded([&] {
        required(count, "count") = 0;
        const World* replica = required(world, "the world").replicaIfAny();
        std::vector<Id>& found = world->answers.joints;
        found = replica != nullptr ? replica->jointsOf(fromC(body))
                                   : viewedJointsOf(world->scenery(), fromC(body));
        required(ids, "ids") = toC(found);
        *count = found.size();
    });
}

pawl_code pawl_world_cast_ray(pawl_world* world, pawl_point from, pawl_vec2 translation,
                              const pawl_filter* filter, size_t itemSize, const pawl_hit** hits,
                              size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, hits, count);
        const World& replica = required(world, "the world").replica();
        request.answer(world->answers.rayHits,
                       replica.castRay(fromC(from), fromC(translation), filterOf(filter)), castToC);
    });
}

pawl_code pawl_world_cast_shape(pawl_world* world, const pawl_shape* shape, size_t shapeSize,
                                pawl_point from, double angle, pawl_vec2 translation,
                                const pawl_filter* filter, size_t itemSize, const pawl_hit** hits,
                                size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, hits, count);
        const World& replica = required(world, "the world").replica();
        request.answer(world->answers.shapeHits,
                       replica.castShape(shapeOf(shape, shapeSize), fromC(from), angle,
                                         fromC(translation), filterOf(filter)),
                       castToC);
    });
}

pawl_code pawl_world_overlap_point(pawl_world* world, pawl_point point, const pawl_filter* filter,
                                   size_t itemSize, const pawl_hit** hits, size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, hits, count);
        const World& replica = required(world, "the world").replica();
        request.answer(world->answers.pointOverlaps,
                       replica.overlapPoint(fromC(point), filterOf(filter)), overlapToC);
    });
}

pawl_code pawl_world_overlap_shape(pawl_world* world, const pawl_shape* shape, size_t shapeSize,
                                   pawl_point position, double angle, const pawl_filter* filter,
                                   size_t itemSize, const pawl_hit** hits, size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, hits, count);
        const World& replica = required(world, "the world").replica();
        request.answer(world->answers.shapeOverlaps,
                       replica.overlapShape(shapeOf(shape, shapeSize), fromC(position), angle,
                                            filterOf(filter)),
                       overlapToC);
    });
}

pawl_code pawl_world_cast(pawl_world* world, const pawl_shape* shape, size_t shapeSize,
                          pawl_point from, double angle, pawl_vec2 translation,
                          const pawl_query_filter* filter, size_t filterSize, size_t itemSize,
                          const pawl_hit** hits, size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, hits, count);
        const World& replica = required(world, "the world").replica();
        const QueryFilter among = sizedFilterOf(filter, filterSize);
        request.answer(world->answers.castHits,
                       shape == nullptr ? replica.castRay(fromC(from), fromC(translation), among)
                                        : replica.castShape(shapeOf(shape, shapeSize), fromC(from),
                                                            angle, fromC(translation), among),
                       castToC);
    });
}

pawl_code pawl_world_overlap(pawl_world* world, const pawl_shape* shape, size_t shapeSize,
                             pawl_point position, double angle, const pawl_query_filter* filter,
                             size_t filterSize, size_t itemSize, const pawl_hit** hits,
                             size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, hits, count);
        const World& replica = required(world, "the world").replica();
        const QueryFilter among = sizedFilterOf(filter, filterSize);
        request.answer(world->answers.overlaps,
                       shape == nullptr ? replica.overlapPoint(fromC(position), among)
                                        : replica.overlapShape(shapeOf(shape, shapeSize),
                                                               fromC(position), angle, among),
                       overlapToC);
    });
}

pawl_code pawl_world_slide_shape(pawl_world* world, const pawl_shape* shape, size_t shapeSize,
                                 pawl_point from, double angle, pawl_vec2 translation,
                                 const pawl_filter* filter, const pawl_slide_options* options,
                                 size_t optionsSize, pawl_slide* slide, size_t slideSize,
                                 size_t itemSize, const pawl_touch** touches, size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, touches, count);
        const World& replica = required(world, "the world").replica();
        const pawl_slide_options given =
            options != nullptr ? takeStruct(*options, optionsSize, {}) : pawl_slide_options{};
        SlideOptions how{.velocity = fromC(given.velocity)};
        if (given.skin != 0) how.skin = given.skin;
        if (given.max_passes != 0) how.maxPasses = given.max_passes;
        QueryFilter among = filterOf(filter);
        among.oneWay = given.skip_one_way == 0;
        const Slide result = replica.slideShape(shapeOf(shape, shapeSize), fromC(from), angle,
                                                fromC(translation), among, how);
        giveStruct(pawl_slide{toC(result.position), toC(result.velocity), result.passes,
                              toC(result.stuck)},
                   slide, slideSize);
        request.answer(world->answers.touches, result.touches, touchToC);
    });
}
