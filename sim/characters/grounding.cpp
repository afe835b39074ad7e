// What becomes of a character after the step: it stands, climbs, lands or falls.
#include "characters/characters.hpp"
#include "characters/feel.hpp"
#include "characters/harness.hpp"
#include "characters/jump.hpp"
#include "characters/steps.hpp"
#include "world/charges.hpp"
#include "world/entities.hpp"
#include "world/traction.hpp"

namespace pawl {
namespace {

/// A landing is over once it falls more slowly than this.
constexpr float landedSpeed = 0.3F;
/// Ground that sways keeps it grounded, while they part more slowly than this.
constexpr float swaySpeed = 1;
/// One that goes this many times as fast as it runs was thrown, and flies off a crest.
constexpr float thrownSpeedRatio = 1.5F;
/// A loose body is stepped onto if it takes this share of the stride, and else it is pushed.
constexpr float stubbornShare = 0.5F;
/// Enough to put a flat sole on the step.
constexpr float leastStepTravel = 0.025F;
/// Two slopes wedge it once it has all but stopped.
constexpr float wedgedSpeed = 0.1F;

class Grounding {
public:
    Grounding(Simulation& sim, const Stride& stride)
        : sim_(sim),
          stride_(stride),
          body_(stride.body),
          character_(sim.state.characters.edit(body_)),
          tuning_(sim.state.characterTunings[body_]),
          tickRate_(static_cast<float>(sim.state.settings().tickRate)),
          felt_(feelContacts(sim, stride)) {}

    void update() {
        const bool wasGrounded = character_.isGrounded();
        const bool stands = character_.stance == Stance::standing ? keepStanding() : land();
        character_.stance = stands ? Stance::standing : wedge() ? Stance::wedged : Stance::airborne;
        if (felt_.tripped || (felt_.glanced && !character_.isGrounded())) keepFromVaulting();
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

    /// A round foot that meets an edge or a pebble would turn its run into a leap.
    void keepFromVaulting() {
        const Vec2 up = character_.up;
        const float most = maxOf(dot(stride_.velocity, up), felt_.lift);
        const float excess = dot(sim_.state.motions[body_].velocity, up) - most;
        if (excess > 0) accelerateCharacter(sim_, body_, -excess * up);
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
    const Felt felt_;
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
