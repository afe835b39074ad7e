#include <algorithm>
#include <cmath>
#include <numbers>

#include "pawl/protocol/json.hpp"
#include "pawl/protocol/text.hpp"
#include "pawl/turn.hpp"
#include "rube/entities.hpp"

namespace pawl::protocol::rube {
namespace {

/// Box2D stops closing a gap at 5 mm, and is often a little behind with that.
constexpr double widestSlack = 0.01;
/// A narrower gap is only the rounding of the export's numbers.
constexpr double narrowestSlack = 0.0005;

Point inWorld(const BodySettings& body, const Optional<Point>& local) {
    const Point origin = body.position.value_or(Point{});
    const Point arm = turned(local.value_or(Point{}), body.angle.value_or(0));
    return {origin.x + arm.x, origin.y + arm.y};
}

/// Each method reads one of the export's types, and returns false to leave the joint out.
class JointMaker {
public:
    JointMaker(Item& item, std::span<const Body> bodies,
               std::span<const Optional<JointDef>> earlier, std::uint32_t tickRate)
        : item_(&item), bodies_(bodies), earlier_(earlier), tickRate_(tickRate) {}

    Optional<JointDef> make() {
        using Read = bool (JointMaker::*)();
        constexpr std::array<std::pair<std::string_view, Read>, 11> types{{
            {"revolute", &JointMaker::revolute},
            {"prismatic", &JointMaker::prismatic},
            {"distance", &JointMaker::distance},
            {"wheel", &JointMaker::wheel},
            {"weld", &JointMaker::weld},
            {"rope", &JointMaker::rope},
            {"friction", &JointMaker::friction},
            {"motor", &JointMaker::motor},
            {"pulley", &JointMaker::pulley},
            {"mouse", &JointMaker::mouse},
            {"gear", &JointMaker::gear},
        }};
        const std::string_view type = item_->text("type");
        const auto* found = std::find_if(types.begin(), types.end(), [type](const auto& each) {
            return equalIgnoringCase(each.first, type);
        });
        if (found == types.end()) {
            leaveOut("a joint of the unknown type " + quote(type) + " is left out");
            return std::nullopt;
        }
        def_.name = item_->text("name");
        def_.bodyA = readBodyId("bodyA");
        def_.bodyB = readBodyId("bodyB");
        if (!(this->*found->second)()) {
            return std::nullopt;
        }
        if (def_.bodyA == def_.bodyB) {
            leaveOut("a joint between a body and itself is left out");
            return std::nullopt;
        }
        settings_.connectedCollision = unlessZero(item_->flag("collideConnected"));
        def_.settings = settings_;
        if (!bodyOf(def_.bodyA).active || !bodyOf(def_.bodyB).active) {
            return JointDef{.name = def_.name,
                            .type = JointType::filter,
                            .bodyA = def_.bodyA,
                            .bodyB = def_.bodyB};
        }
        return def_;
    }

private:
    void leaveOut(std::string_view warning) {
        item_->warn(warning);
        item_->ignoreRest();
    }

    /// The id that the body will have, since a scene's ids count up from 1.
    Id readBodyId(std::string_view key) {
        const std::int64_t index = item_->whole(key, INT32_MIN, INT32_MAX);
        if (index < 0 || index >= std::ssize(bodies_)) {
            item_->fail(ErrorCode::notFound, quote(key) + " is " + toJson(index) +
                                                 ", but there is no such body; the export has " +
                                                 toJson(bodies_.size()) + ", counted from 0");
        }
        return {hostPlayer, static_cast<std::uint32_t>(index + 1)};
    }
    [[nodiscard]] const Body& bodyOf(const Ref& ref) const { return bodies_[ref.id.counter - 1]; }

    void start(JointType type) {
        def_.type = type;
        settings_.anchorA = unlessZero(widen(item_->vector("anchorA", ranges::local)));
        settings_.anchorB = unlessZero(widen(item_->vector("anchorB", ranges::local)));
    }

    /// A scene that was saved under load has the gaps that Box2D left in its pins. Closing them
    /// would pull a sagging bridge straight and throw off what lies on it, so they are kept.
    void keepSlack() {
        const BodySettings& a = bodyOf(def_.bodyA).def.settings;
        const Point from = inWorld(a, settings_.anchorA);
        const Point to = inWorld(bodyOf(def_.bodyB).def.settings, settings_.anchorB);
        const Point gap{to.x - from.x, to.y - from.y};
        const double width = std::sqrt(gap.x * gap.x + gap.y * gap.y);
        if (width > narrowestSlack && width < widestSlack) {
            const Point anchor = settings_.anchorA.value_or(Point{});
            const Point shift = turned(gap, -a.angle.value_or(0));
            settings_.anchorA = widen(Vec2{static_cast<float>(anchor.x + shift.x),
                                           static_cast<float>(anchor.y + shift.y)});
        }
    }

    /// Always set, since Pawl's own default is the angle at creation.
    void readReferenceAngle() {
        settings_.referenceAngle = widen(item_->number("refAngle", ranges::angle));
    }

    void readMotor(std::string_view effortKey) {
        settings_.enableMotor = unlessZero(item_->flag("enableMotor"));
        settings_.motorSpeed = unlessZero(item_->clamped("motorSpeed", ranges::speed));
        settings_.maxMotorEffort = unlessZero(item_->budget(effortKey));
    }

    void readLimit() {
        const float lower = item_->clamped("lowerLimit", ranges::offset);
        const float upper = item_->clamped("upperLimit", ranges::offset);
        settings_.enableLimit = unlessZero(item_->flag("enableLimit"));
        if (lower > upper && settings_.enableLimit) {
            item_->warn(R"("lowerLimit" is above "upperLimit", so the two are swapped)");
        }
        settings_.lower = unlessZero(std::min(lower, upper));
        settings_.upper = unlessZero(std::max(lower, upper));
    }

    void readAxis() {
        settings_.axis = unlessZero(item_->vector(
            !item_->has("localAxisA") && item_->has("localAxis1") ? "localAxis1" : "localAxisA",
            ranges::offset));
        if (!settings_.axis) {
            item_->warn("an axis of zero length is left out, so Pawl's default is used");
        }
    }

    /// Box2D takes 0 Hz for no spring.
    void readSpring(std::string_view hertzKey, std::string_view ratioKey, Optional<float>& hertz,
                    Optional<float>& dampingRatio) {
        hertz = unlessZero(item_->clamped(hertzKey, ranges::hertz));
        const float ratio = item_->clamped(ratioKey, ranges::coefficient);
        dampingRatio = hertz ? unlessZero(ratio) : std::nullopt;
    }
    void readSpring(std::string_view hertzKey, std::string_view ratioKey) {
        readSpring(hertzKey, ratioKey, settings_.springHertz, settings_.springDampingRatio);
        settings_.enableSpring = unlessZero(settings_.springHertz.has_value());
    }

    void readBudgets() {
        settings_.maxForce = item_->budget("maxForce");
        settings_.maxTorque = item_->budget("maxTorque");
    }

    bool revolute() {
        start(JointType::revolute);
        keepSlack();
        readReferenceAngle();
        readMotor("maxMotorTorque");
        readLimit();
        // It only repeats what the bodies' spins say.
        item_->ignore({"jointSpeed"});
        return true;
    }

    bool prismatic() {
        start(JointType::prismatic);
        readReferenceAngle();
        readAxis();
        readMotor("maxMotorForce");
        readLimit();
        return true;
    }

    bool distance() {
        start(JointType::distance);
        settings_.length = widen(item_->clamped("length", ranges::length));
        readSpring("frequency", "dampingRatio");
        return true;
    }

    bool wheel() {
        start(JointType::wheel);
        readAxis();
        readMotor("maxMotorTorque");
        readSpring("springFrequency", "springDampingRatio");
        return true;
    }

    bool weld() {
        start(JointType::weld);
        readReferenceAngle();
        readSpring("frequency", "dampingRatio", settings_.angularSpringHertz,
                   settings_.angularSpringDampingRatio);
        return true;
    }

    bool rope() {
        start(JointType::distance);
        settings_.enableSpring = true;
        settings_.maxLength = item_->clamped("maxLength", ranges::length);
        return true;
    }

    bool friction() {
        start(JointType::motor);
        settings_.springHertz = 0.0F;
        readBudgets();
        return true;
    }

    /// Box2D closes `correctionFactor` of the gap in each step. A motor joint's spring closes
    /// w t / (2 z + w t) of it in a tick t, and at the tick rate w t is 2 pi.
    bool motor() {
        def_.type = JointType::motor;
        // Before version 1.7 the editor wrote the offset as A's anchor.
        item_->ignore({"anchorA", "anchorB", "refAngle"});
        settings_.linearOffset = widen(item_->vector(
            item_->has("linearOffset") ? "linearOffset" : "anchorA", ranges::position));
        settings_.angularOffset = widen(item_->number(
            item_->has("angularOffset") ? "angularOffset" : "refAngle", ranges::angle));
        readBudgets();
        const double factor = item_->clamped("correctionFactor", ranges::fraction);
        settings_.springHertz = factor > 0 ? static_cast<float>(tickRate_) : 0;
        if (factor > 0) {
            settings_.springDampingRatio = static_cast<float>(
                std::min(std::numbers::pi * (1 / factor - 1), ranges::coefficient.max));
        }
        return true;
    }

    bool pulley() {
        start(JointType::pulley);
        settings_.groundA = widen(item_->vector("groundAnchorA", ranges::position));
        settings_.groundB = widen(item_->vector("groundAnchorB", ranges::position));
        const double ratio = widen(item_->clamped("ratio", ranges::coefficient));
        const double lengthA = widen(item_->clamped("lengthA", ranges::length));
        const double lengthB = widen(item_->clamped("lengthB", ranges::length));
        settings_.ratio = ratio;
        settings_.totalLength = unlessZero(lengthA + ratio * lengthB);
        if (ratio == 0) {
            leaveOut("a pulley joint with no ratio is left out");
        }
        return ratio != 0;
    }

    /// Its anchor is a point in the world.
    bool mouse() {
        def_.type = JointType::mouse;
        item_->ignore({"anchorA"});
        def_.anchor = widen(item_->vector("anchorB", ranges::position));
        settings_.target = widen(item_->vector("target", ranges::position));
        settings_.maxForce = item_->budget("maxForce");
        settings_.springHertz = item_->clamped("frequency", ranges::hertz);
        settings_.springDampingRatio = item_->clamped("dampingRatio", ranges::coefficient);
        return true;
    }

    /// The body that an earlier revolute joint lets turn on a static one, or else the empty Ref.
    Ref readCog(std::string_view key) {
        const std::int64_t index = item_->whole(key, INT32_MIN, INT32_MAX);
        if (index < 0 || index >= std::ssize(earlier_)) {
            return {};
        }
        const Optional<JointDef>& axle = earlier_[static_cast<std::size_t>(index)];
        if (!axle || axle->type != JointType::revolute) {
            return {};
        }
        return bodyOf(axle->bodyA).def.settings.type == BodyType::fixed ? axle->bodyB : Ref();
    }

    /// Box2D holds the first joint's angle plus `ratio` times the second's.
    bool gear() {
        def_.type = JointType::gear;
        def_.bodyB = readCog("joint1");
        def_.bodyA = readCog("joint2");
        const double ratio = widen(item_->clamped("ratio", ranges::scale));
        settings_.ratio = ratio;
        const bool fits = !def_.bodyA.empty() && !def_.bodyB.empty() && ratio != 0;
        if (!fits) {
            leaveOut(
                "a gear joint is left out unless it ties two revolute joints on static bodies");
        }
        return fits;
    }

    Item* item_;
    std::span<const Body> bodies_;
    std::span<const Optional<JointDef>> earlier_;
    std::uint32_t tickRate_;
    JointDef def_;
    JointSettings settings_;
};

}  // namespace

Optional<JointDef> readJoint(Item& item, std::span<const Body> bodies,
                             std::span<const Optional<JointDef>> earlier, std::uint32_t tickRate) {
    Optional<JointDef> joint = JointMaker(item, bodies, earlier, tickRate).make();
    if (joint) {
        readProperties(item, joint->tag, joint->data);
    }
    return joint;
}

}  // namespace pawl::protocol::rube
