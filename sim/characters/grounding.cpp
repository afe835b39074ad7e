// What becomes of a character after the step. Its contacts are those that the step was solved with,
// so they say what pushed it, but not where the ground is now. Most steps need no cast.
#include "characters/characters.hpp"
#include "characters/harness.hpp"
#include "characters/jump.hpp"
#include "characters/steps.hpp"
#include "collision/distance.hpp"
#include "solver/scratch.hpp"
#include "world/charges.hpp"
#include "world/entities.hpp"
#include "world/traction.hpp"

namespace pawl {
namespace {

/// Ground this near needs no following.
constexpr float restingGap = 0.003F;
/// Leaving the ground faster than this, it was lifted, and the ground did not fall away.
constexpr float liftOffSpeed = 0.02F;
/// A landing is over once it falls more slowly than this.
constexpr float landedSpeed = 0.3F;
/// Ground that sways keeps it grounded, while they part more slowly than this.
constexpr float swaySpeed = 1;
/// One that goes this many times as fast as it runs was thrown, and flies off a crest.
constexpr float thrownSpeedRatio = 1.5F;
/// The cosine between two normals that count as one.
constexpr float sameSlope = 0.9999F;
/// A loose body is stepped onto if it takes this share of the stride, and else it is pushed.
constexpr float stubbornShare = 0.5F;
/// Enough to put a flat sole on the step.
constexpr float leastStepTravel = 0.025F;
/// Two slopes wedge it if their normals rise by this much, and it has all but stopped.
constexpr float leastWedgeRise = 0.05F;
constexpr float wedgedSpeed = 0.1F;

/// What its contacts add up to. None of it depends on their order.
struct Felt {
    /// The nearest walkable piece, with the present gap as its distance.
    std::optional<Touch> ground;
    /// Something that it can stand on was pushing as the step ended...
    bool supported = false;
    /// ...and at another angle than the surface that it ran along.
    bool deflected = false;
    /// Something was in the way of its run.
    bool blocked = false;
    /// Among those: one that it cannot stand on, one that cannot be pushed, one above a step.
    bool blockedByWall = false;
    bool blockedByScenery = false;
    bool blockedHigh = false;
    /// The steep slopes that push it to the left and to the right.
    std::array<std::optional<Touch>, 2> slopes;
};

class Grounding {
public:
    Grounding(Simulation& sim, const Stride& stride)
        : sim_(sim),
          stride_(stride),
          body_(stride.body),
          character_(sim.state.characters.edit(body_)),
          tuning_(sim.state.characterTunings[body_]),
          tickRate_(static_cast<float>(sim.state.settings().tickRate)) {}

    void update() {
        sim_.cache.contactsOf.forEach(body_, [&](Slot contact) { feel(contact); });
        const bool wasGrounded = character_.isGrounded();
        const bool stands = character_.stance == Stance::standing ? keepStanding() : land();
        character_.stance = stands ? Stance::standing : wedge() ? Stance::wedged : Stance::airborne;
        if (!character_.isGrounded()) {
            if (character_.airTicks < UINT16_MAX) ++character_.airTicks;
            return;
        }
        character_.airTicks = 0;
        character_.graceTicks =
            static_cast<std::uint16_t>(1 + roundToWhole(tuning_.coyoteTime * tickRate_));
        if (wasGrounded) return;
        const float fall = dot(character_.groundVelocity - stride_.velocity, character_.normal);
        reportFootfall(sim_, body_, EventType::land, maxOf(fall, 0.0F));
    }

private:
    /// Whether the character has only slid along a face, which is then still under it.
    [[nodiscard]] bool isAmidFace(const Contact& contact) const {
        if (contact.bodyB != body_) return false;
        const Geometry ground = sim_.geometry(contact.colliderA);
        const Transform& theirs = sim_.cache.frames[contact.bodyA].pose;
        const std::size_t count = ground.piece.count;
        for (std::size_t i = 0; i < count; ++i) {
            if (ground.detail.normals[i] != contact.normal) continue;
            const Point origin = sim_.cache.frames[body_].pose.position - theirs.position;
            const Vec2 foot = convert<float>(unrotate(convert<double>(theirs.rotation), origin)) +
                              contact.offset0;
            const Vec2 along = leftOf(contact.normal);
            return dot(along, foot - ground.piece.vertices[i]) >= 0 &&
                   dot(along, foot - ground.piece.vertices[i + 1 < count ? i + 1 : 0]) <= 0;
        }
        return false;
    }

    [[nodiscard]] Touch touchOnFace(const Contact& contact, Vec2 normal) const {
        return {contact.colliderA, 0, pointOf(contact, contact.offset0), normal, true};
    }

    /// Where the contact's pieces are nearest now.
    [[nodiscard]] Touch touchNow(const Contact& contact) const {
        const bool isB = contact.bodyB == body_;
        const Slot own = isB ? contact.colliderB : contact.colliderA;
        const Slot other = isB ? contact.colliderA : contact.colliderB;
        const Transform& theirs = sim_.cache.frames[contact.other(body_)].pose;
        const Transform& pose = sim_.cache.frames[body_].pose;
        Transform within = relative(theirs, pose);
        within.position = clampEach(within.position, farthestOffset);
        const Separation gap = separationOf(sim_.geometry(other), sim_.geometry(own), within);
        // Sunk into a seam, the shortest way out may be sideways.
        const Vec2 normal = gap.distance > 0 ? rotate(theirs.rotation, gap.normal)
                                             : normalToward(sim_, contact, body_);
        return {other, gap.distance, pointOf(contact, contact.offset0), normal};
    }

    /// From the character's origin, as it lay when the manifold was found.
    [[nodiscard]] Vec2 pointOf(const Contact& contact, Vec2 offset) const {
        if (contact.bodyA == body_) offset += convert<float>(contact.position);
        return clampEach(rotate(sim_.cache.frames[contact.bodyA].pose.rotation, offset), 1e6F);
    }

    /// Of two that it rests on, it takes the one that it runs into.
    void keepNearest(std::optional<Touch>& best, const Touch& touch) const {
        const auto rank = [&](const Touch& each) {
            return std::tuple(maxOf(each.distance, restingGap),
                              character_.runSpeed * dot(each.normal, rightOf(character_.up)),
                              each.distance, each.collider, each.point.x, each.point.y,
                              each.normal.x, each.normal.y);
        };
        if (!best || rank(touch) < rank(*best)) best = touch;
    }

    /// Whether a contact that no longer pushes did so earlier in the step.
    [[nodiscard]] bool hasStopped(const ContactImpulses& impulses, Vec2 normal) const {
        const auto closing = [&](Vec2 velocity) {
            return dot(character_.groundVelocity - velocity, normal);
        };
        const float before = closing(stride_.velocity);
        return impulses.impactSpeed > 0 ||
               (before > liftOffSpeed && closing(sim_.state.motions[body_].velocity) < before / 2);
    }

    void feel(Slot slot) {
        const Contact& contact = sim_.state.contacts[slot];
        if (contact.isSensor()) return;
        const ContactImpulses& impulses = sim_.state.contactImpulses[slot];
        const bool pushes = impulses.normal[0] + impulses.normal[1] > 0;
        const Vec2 normal = normalToward(sim_, contact, body_);
        const float rise = dot(normal, character_.up);
        const bool met = pushes || (contact.restitution == 0 && hasStopped(impulses, normal));
        if (isFoothold(character_, normal)) {
            felt_.supported = felt_.supported || pushes;
            felt_.deflected =
                felt_.deflected || (met && dot(normal, character_.normal) < sameSlope);
        }
        if (isWalkable(character_, normal)) {
            const Touch touch =
                pushes && isAmidFace(contact) ? touchOnFace(contact, normal) : touchNow(contact);
            if (isWalkable(character_, touch.normal)) keepNearest(felt_.ground, touch);
            return;
        }
        if (!met) return;
        const float sideways = dot(normal, rightOf(character_.up));
        if (rise > leastWedgeRise)
            keepNearest(felt_.slopes[sideways > 0 ? 1 : 0], touchNow(contact));
        if (sideways * character_.runSpeed < 0 || rise < -leastWedgeRise)
            feelObstacle(contact, normal);
    }

    void feelObstacle(const Contact& contact, Vec2 normal) {
        const Vec2 up = character_.up;
        const float highest = maxOf(dot(pointOf(contact, contact.offset0), up),
                                    dot(pointOf(contact, contact.offset1), up));
        felt_.blocked = true;
        felt_.blockedByWall = felt_.blockedByWall || !isFoothold(character_, normal);
        felt_.blockedByScenery = felt_.blockedByScenery || !sim_.isDynamic(contact.other(body_));
        felt_.blockedHigh =
            felt_.blockedHigh ||
            highest > dot(character_.foot, up) + tuning_.stepHeight + speculativeDistance;
    }

    [[nodiscard]] Vec2 velocityOver(const Touch& touch, Vec2 normal) const {
        return sim_.state.motions[body_].velocity -
               surfaceVelocity(sim_, touch.collider, body_, touch.point, normal);
    }

    void standOn(const Touch& touch, Vec2 normal) {
        const Collider& ground = sim_.state.colliders[touch.collider];
        character_.ground = sim_.state.bodies[ground.body].id;
        character_.groundShape = ground.shapeNumber;
        character_.normal = normal;
        character_.footNormal = touch.normal;
        character_.foot = clampEach(touch.point, 1e6F);
        character_.groundVelocity =
            surfaceVelocity(sim_, touch.collider, body_, character_.foot, normal);
    }

    /// Turns its velocity along the new ground. Onto another body, it keeps its speed in the world.
    void runAlong(const Touch& touch, float speed) {
        const Vec2 before = character_.groundVelocity;
        const Id left = character_.ground;
        standOn(touch, surfaceNormal(sim_, body_, touch));
        const Vec2 along = rightOf(character_.normal);
        if (left != character_.ground) speed += dot(before - character_.groundVelocity, along);
        const Vec2 velocity = character_.groundVelocity + speed * along;
        accelerateCharacter(sim_, body_, velocity - sim_.state.motions[body_].velocity);
    }

    bool land() {
        if (!felt_.ground || felt_.ground->distance > linearSlop) return false;
        const Vec2 normal = surfaceNormal(sim_, body_, *felt_.ground);
        // A jump that brushes an edge on its way up goes on.
        const bool onFace = dot(normal, felt_.ground->normal) > sameSlope;
        const float rising = dot(velocityOver(*felt_.ground, normal), normal);
        if (rising > liftOffSpeed && !(felt_.supported && onFace)) return false;
        // The next step would take the rest of its fall for a run downhill.
        if (rising < -landedSpeed && onFace) return false;
        standOn(*felt_.ground, normal);
        return true;
    }

    bool wedge() {
        const auto& [left, right] = felt_.slopes;
        if (!left || !right || length(velocityOver(*left, left->normal)) > wedgedSpeed)
            return false;
        standOn(*left, character_.up);
        return true;
    }

    bool climb() {
        const float speed = character_.runSpeed;
        if (!felt_.blocked || felt_.blockedHigh || tuning_.stepHeight == 0 ||
            speed * character_.move <= 0)
            return false;
        const Vec2 moved =
            convert<float>(offsetBetween(stride_.position, sim_.state.motions[body_].position)) -
            1 / tickRate_ * character_.groundVelocity;
        const float sign = speed > 0 ? 1.0F : -1.0F;
        const float stride = magnitude(speed) / tickRate_;
        const float rest = stride - sign * dot(moved, rightOf(character_.normal));
        if (!felt_.blockedByScenery && rest < stubbornShare * stride) return false;
        const float travel = maxOf(minOf(rest, stride), felt_.blockedByWall ? leastStepTravel : 0);
        const std::optional<Touch> step = stepUp(sim_, body_, sign * travel);
        if (step) runAlong(*step, speed);
        return step.has_value();
    }

    /// On loose ground the solver's velocity stands, since changing it would push on nothing.
    void stayOn(const Touch& touch, float speed) {
        const Vec2 normal = surfaceNormal(sim_, body_, touch);
        const bool bends =
            felt_.deflected || !felt_.supported || dot(normal, character_.normal) < sameSlope;
        if (bends && !felt_.blockedByWall &&
            !sim_.isDynamic(sim_.state.colliders[touch.collider].body)) {
            runAlong(touch, speed);
        } else {
            standOn(touch, normal);
        }
    }

    bool keepStanding() {
        const Slot ground = findEntity(sim_, character_.ground).slot;
        Vec2 velocity = sim_.state.motions[body_].velocity - character_.groundVelocity;
        if (ground != noSlot && sim_.isDynamic(ground))
            velocity = sim_.state.motions[body_].velocity -
                       velocityAt(sim_, ground, body_, character_.foot);
        const float leaving = dot(velocity, character_.normal);
        const float sliding = dot(velocity, rightOf(character_.normal));
        const bool held = felt_.supported || felt_.deflected || leaving <= liftOffSpeed;
        const bool thrown = magnitude(sliding) > thrownSpeedRatio * tuning_.speed + 1;

        if ((held || leaving < swaySpeed) && climb()) return true;
        // A bend in the ground takes none of its speed, even while its feet have no grip.
        const bool loose = ground != noSlot && sim_.isDynamic(ground);
        const bool keepsPace =
            (felt_.deflected || (!felt_.supported && !loose)) && !felt_.blockedByWall;
        const float speed = keepsPace ? character_.runSpeed : sliding;
        const std::optional<Touch>& near = felt_.ground;
        if (held && near && near->distance <= restingGap) {
            stayOn(*near, speed);
            return true;
        }
        if (held && !thrown && !isTethered(sim_, body_)) {
            if (const std::optional<Touch> below = stepDown(sim_, body_, speed)) {
                runAlong(*below, speed);
                return true;
            }
        }
        if (!near || near->distance > speculativeDistance || leaving > swaySpeed ||
            !sim_.isDynamic(sim_.state.colliders[near->collider].body))
            return false;
        standOn(*near, surfaceNormal(sim_, body_, *near));
        return true;
    }

    Simulation& sim_;
    const Stride& stride_;
    Slot body_;
    Character& character_;
    const CharacterTuning& tuning_;
    float tickRate_;
    Felt felt_;
};

}  // namespace

void groundCharacters(Simulation& sim) {
    for (const Stride& stride : sim.scratch->strides) {
        // A budget may have disabled it since.
        if (!sim.isAwake(stride.body)) continue;
        if (sim.meter.isActive()) {
            charge(sim, stride.body, WorkKind::contacts,
                   price::character +
                       price::characterContact * sim.cache.contactsOf.count(stride.body) +
                       price::neighbor * sim.cache.jointsOf.count(stride.body));
        }
        Grounding(sim, stride).update();
    }
}

}  // namespace pawl
