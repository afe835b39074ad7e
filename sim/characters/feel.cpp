#include "characters/feel.hpp"

#include "collision/distance.hpp"
#include "world/traction.hpp"

namespace pawl {
namespace {

class Feeler {
public:
    Feeler(const Simulation& sim, const Stride& stride)
        : sim_(sim),
          stride_(stride),
          body_(stride.body),
          character_(sim.state.characters[body_]),
          tuning_(sim.state.characterTunings[body_]) {}

    Felt feelAll() {
        sim_.cache.contactsOf.forEach(body_, [&](Slot contact) { feel(contact); });
        return felt_;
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
        if (met && rise > leastTilt) feelGlance(contact, normal);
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
        if (rise > leastTilt) keepNearest(felt_.slopes[sideways > 0 ? 1 : 0], touchNow(contact));
        if (sideways * character_.runSpeed < 0 || rise < -leastTilt) feelObstacle(contact, normal);
    }

    void feelGlance(const Contact& contact, Vec2 normal) {
        const Vec2 right = rightOf(character_.up);
        const float sideways = dot(normal, right);
        const float heading = dot(stride_.velocity - character_.groundVelocity, right);
        if (magnitude(sideways) < leastTilt || sideways * heading >= 0 || contact.restitution > 0)
            return;
        felt_.glanced = true;
        const Slot other = contact.other(body_);
        if (isDebris(sim_, other, body_)) {
            felt_.tripped = true;
        } else {
            const Vec2 velocity = velocityAt(sim_, other, body_, pointOf(contact, contact.offset0));
            felt_.lift = maxOf(felt_.lift, dot(velocity, character_.up));
        }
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

    const Simulation& sim_;
    const Stride& stride_;
    Slot body_;
    const Character& character_;
    const CharacterTuning& tuning_;
    Felt felt_;
};

}  // namespace

Felt feelContacts(const Simulation& sim, const Stride& stride) {
    return Feeler(sim, stride).feelAll();
}

bool isDebris(const Simulation& sim, Slot body, Slot character) {
    return sim.isDynamic(body) && sim.cache.jointsOf.count(body) == 0 &&
           sim.cache.bulks[body].outerRadius <= sim.cache.bulks[character].outerRadius;
}

}  // namespace pawl
