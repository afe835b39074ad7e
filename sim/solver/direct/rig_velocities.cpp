// A rig system's velocity solves in each substep.
#include "solver/direct/rig_system.hpp"

namespace pawl {
namespace {

/// The part of its last impulse that a contact's row starts from. In a jam the whole would grow
/// without end, and throw the rig when the jam gave way.
double keptImpulse(const BoundedRow& row) {
    return clampTo(row.impulse, row.weight * tuning::maxKeptContactSpeed);
}

}  // namespace

void RigSystem::loadVelocities(bool substepBegins) {
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        Node& node = nodes_[i];
        const BodyQuad& velocity = solver_->velocities[node.index];
        const double inertia = problem_.masses[i].angular;
        double spin = velocity.angular;
        // Added inertia must bring no momentum of its own, so that it can only take energy away.
        // Iteration does not know of it, and has turned the body as if it had none.
        if (inertia > node.inertia) {
            const double kept =
                substepBegins ? 0 : minOf(node.solvedInertia, inertia) - node.inertia;
            spin = (node.inertia * spin + kept * node.storedSpin) / inertia;
        }
        node.solvedInertia = inertia;
        problem_.velocities[i] = {velocity.x, velocity.y, spin};
    }
}

void RigSystem::storeVelocities() {
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        Triple velocity = problem_.velocities[i];
        if (!(dot(velocity, velocity) < fastestSpeed * fastestSpeed)) [[unlikely]] {
            const auto bounded = [](double speed) {
                return magnitude(speed) >= 0 ? clampTo<double>(speed, fastestSpeed) : 0;
            };
            velocity = {bounded(velocity.x), bounded(velocity.y), bounded(velocity.angular)};
        }
        // Adding zero clears minus zero, as the iterative solver expects.
        nodes_[i].storedSpin = static_cast<float>(velocity.angular) + 0;
        solver_->velocities[nodes_[i].index] = {static_cast<float>(velocity.x) + 0,
                                                static_cast<float>(velocity.y) + 0,
                                                nodes_[i].storedSpin};
    }
}

void RigSystem::shareBudget(GeneralRow& x, GeneralRow& y) {
    // The budget is a circle, and each row needs a range of its own. These make a box inside the
    // circle, which reaches it in the direction that the spring pulls.
    const Point wanted{x.demandAt(x.speed(settled_.data())), y.demandAt(y.speed(settled_.data()))};
    const double spare = x.budget * x.budget - dot(wanted, wanted);
    const auto share = [&](double part) {
        return spare > 0 ? squareRoot(part * part + spare / 2)
                         : magnitude(part) * x.budget * inverseOrZero(length(wanted));
    };
    x.high = share(wanted.x);
    y.high = share(wanted.y);
    x.low = -x.high;
    y.low = -y.high;
}

void RigSystem::boundFriction() {
    for (const RigContact& contact : rigContacts_) {
        GeneralRow* rows = &problem_.generalRows[contact.firstRow];
        const double pressure = rows[0].impulse + (contact.points > 1 ? rows[1].impulse : 0);
        GeneralRow& friction = rows[contact.points];
        friction.high = contact.friction * maxOf(pressure, 0.0);
        friction.low = -friction.high;
        if (friction.high == 0) friction.mode = RowMode::atLow;
    }
}

void RigSystem::aimRows() {
    const double rate = 1 / substepSeconds_;
    for (Pin& pin : problem_.pins) pin.center = pin.applied = {};
    problem_.forEachRow([&]<class R>(R& row) {
        const double closing = -rate * maxOf(row.value, 0.0);
        const double springing = -row.rate * row.value;
        row.applied = 0;
        switch (row.law) {
            case RowLaw::hold:
                row.target = -row.drift;
                row.center = 0;
                break;
            case RowLaw::stop:
                row.target = closing - row.drift;
                row.center = row.low = 0;
                break;
            case RowLaw::contact:
                row.target =
                    row.value > 0 ? closing : minOf<double>(springing, tuning::maxPushOutSpeed);
                row.center = row.value > 0 ? keptImpulse(row) : 0;
                break;
            case RowLaw::softStop:
                row.target = row.value > 0 ? closing : springing;
                break;
            case RowLaw::spring:
            case RowLaw::pairedSpring:
                row.target = springing;
                if (row.recoil > 0) row.target += row.recoil * row.speed(settled_.data());
                break;
            case RowLaw::motor:
            case RowLaw::friction:
                row.target = row.driveSpeed;
                row.center = row.law == RowLaw::motor ? row.impulse : keptImpulse(row);
                break;
            case RowLaw::damper:
                break;
        }
        if constexpr (std::is_same_v<R, GeneralRow>) {
            if (&row != problem_.generalRows.data() && (&row - 1)->law == RowLaw::pairedSpring)
                shareBudget(*(&row - 1), row);
        }
    });
}

void RigSystem::noteBounces() {
    const auto isElastic = [](const RigContact& contact) { return contact.restitution > 0; };
    if (!touched || std::none_of(rigContacts_.begin(), rigContacts_.end(), isElastic)) return;
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        const BodyQuad& velocity = solver_->velocities[nodes_[i].index];
        settled_[i] = {velocity.x, velocity.y, velocity.angular};
    }
}

// A point that would close in this substep leaves it at a share of the speed that it came with.
void RigSystem::aimBounces() {
    for (RigContact& contact : rigContacts_) {
        for (std::uint32_t point = 0; point < contact.points && contact.restitution > 0; ++point) {
            GeneralRow& row = problem_.generalRows[contact.firstRow + point];
            const double approach = -row.speed(settled_.data());
            const bool bounces = approach > bounceSpeed_ &&
                                 row.value < tuning::bounceReach * approach * substepSeconds_;
            row.driveSpeed = bounces ? contact.restitution * approach : 0;
            if (!bounces) continue;
            row.target = row.driveSpeed;
            row.center = 0;
            row.mode = RowMode::free;
            contact.approach = maxOf(contact.approach, approach);
            contact.earlierImpact = 0;
        }
    }
}

void RigSystem::aimAtDrifts() {
    for (GeneralRow& row : problem_.generalRows) {
        if (row.law == RowLaw::hold) row.target = -row.drift;
        if (row.law == RowLaw::stop)
            row.target = -maxOf(row.value, 0.0) / substepSeconds_ - row.drift;
    }
}

void RigSystem::drive() {
    const bool fast = isFast();
    bool curved = fast && widestGap_ <= tuning::maxTrackedGap;
    if (curved) {
        measureDrifts(settled_);
    } else {
        clearDrifts();
    }
    aimRows();
    aimBounces();
    boundFriction();
    for (int attempt = 1;; ++attempt) {
        loadVelocities(true);
        problem_.solve();
        measureTension();
        if (attempt == tuning::maxSubstepAttempts) break;
        const bool unstable = isUnstable();
        const double work = curved ? unearnedWorkShare() : 0;
        const bool lastTry = attempt + 1 == tuning::maxSubstepAttempts;
        const double mostLost = lastTry ? tuning::maxLostWork : tuning::maxUnearnedWork;
        if (!unstable && work <= tuning::maxUnearnedWork && work >= -mostLost) break;

        // With no drifts a solve is a projection, which can only take energy away.
        const bool diverges = curved && (lastTry || !(magnitude(work) < tuning::divergentWork));
        if (diverges) clearDrifts();
        curved = curved && !diverges;
        // Then the links no longer pay for shortening the rig against the springs of its contacts,
        // unless tension's own spring is implicit.
        if (unstable || diverges) stabilize(fast && !curved && (touched || !contacts.empty()));
        aimAtDrifts();
    }
    storeVelocities();
}

void RigSystem::solveAgain() {
    for (Pin& pin : problem_.pins) pin.applied = pin.impulse;
    problem_.forEachRow([](BoundedRow& row) { row.applied = row.impulse; });
    loadVelocities(false);
    boundFriction();
    problem_.solve();
    storeVelocities();
}

void RigSystem::correct() {
    if (!touched) return;
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        const BodyQuad& now = solver_->velocities[nodes_[i].index];
        const Triple change = Triple{now.x, now.y, now.angular} - problem_.velocities[i];
        if (dot(change, change) > tuning::minCorrectedSpeed * tuning::minCorrectedSpeed) {
            solveAgain();
            return;
        }
    }
}

void RigSystem::projectVelocities() {
    // Starting afresh shares the load truly among redundant rows. But stress that they held
    // against each other would turn into motion if they have moved far since.
    for (Pin& pin : problem_.pins) {
        pin.target = {};
        if (shiftedFar_) pin.center = pin.impulse;
    }
    problem_.forEachRow([&](BoundedRow& row) {
        if (row.law == RowLaw::hold) row.target = 0;
        if (row.law == RowLaw::stop || row.law == RowLaw::contact)
            row.target = -maxOf(row.value, 0.0) / substepSeconds_;
        if (row.law == RowLaw::contact) row.center = keptImpulse(row);
        if (shiftedFar_ && row.isRigid()) row.center = row.impulse;
        if (shiftedFar_ && row.law == RowLaw::stop) row.low = maxOf(row.impulse, 0.0);
    });
    for (RigContact& contact : rigContacts_) {
        for (std::uint32_t point = 0; point < contact.points; ++point) {
            GeneralRow& row = problem_.generalRows[contact.firstRow + point];
            contact.pushed = contact.pushed || row.impulse > 0;
            if (row.driveSpeed > 0) row.target = row.driveSpeed;
            // Slowing it ahead of the next substep would take away its bounce.
            if (row.driveSpeed == 0 && row.value > 0 && contact.restitution > 0)
                row.target = -fastestSpeed;
        }
    }
    solveAgain();
}

void RigSystem::addUpLoads() {
    for (RigJoint& joint : joints_) {
        Triple onA;
        Triple onB;
        double twist = 0;
        for (const Pin& pin : joint.pins.of(problem_.pins)) {
            onA -= {pin.impulse.x, pin.impulse.y, cross(pin.leverA, pin.impulse)};
            onB += {pin.impulse.x, pin.impulse.y, cross(pin.leverB, pin.impulse)};
        }
        for (const AngularRow& row : joint.angularRows.of(problem_.angularRows)) {
            onA.angular += row.impulse * row.onA;
            onB.angular += row.impulse * row.onB;
            twist += row.impulse * row.onB;
        }
        for (const GeneralRow& row : joint.generalRows.of(problem_.generalRows)) {
            onA += row.impulse * row.onA;
            onB += row.impulse * row.onB;
            twist += row.impulse * row.twist;
        }
        joint.totals.add({{onA.x, onA.y}, onA.angular}, {{onB.x, onB.y}, onB.angular}, twist);
    }
    for (RigContact& contact : rigContacts_) {
        for (std::uint32_t point = 0; point < contact.points; ++point) {
            const double impulse =
                maxOf(problem_.generalRows[contact.firstRow + point].impulse, 0.0);
            contact.lasting[point] = minOf(contact.lasting[point], impulse);
            contact.pushed = contact.pushed || impulse > 0;
        }
        if (!hasClusters_) continue;
        for (std::uint32_t r = 0; r <= contact.points; ++r) {
            const GeneralRow& row = problem_.generalRows[contact.firstRow + r];
            contact.onA += row.impulse * row.onA;
            contact.onB += row.impulse * row.onB;
        }
    }
}

void RigSystem::relax(bool lastSubstep) {
    const auto pushesOut = [](const GeneralRow& row) {
        return row.law == RowLaw::contact && row.impulse > 0 && row.target > tuning::slowSpeed;
    };
    // The next drive projects them too, and takes up the load. But a contact cannot pull, so only
    // this substep can take back the speed with which it opened an overlap.
    if (lastSubstep || shiftedFar_ ||
        (problem_.order.size() <= tuning::maxCloselyRelaxedBodies &&
         std::any_of(problem_.generalRows.begin(), problem_.generalRows.end(), pushesOut)))
        projectVelocities();
    settled_ = problem_.velocities;
    addUpLoads();
}

}  // namespace pawl
