// The two effects of a row's curvature. It opens the row during a move even at no speed, which the
// row must aim to make up for. And under tension it acts like a spring, which may be too stiff for
// the substep.
#include "solver/direct/rig_system.hpp"

namespace pawl {

bool RigSystem::isFast() const {
    const auto moves = [](const Triple& velocity) {
        return dot(velocity, velocity) >= tuning::slowSpeed * tuning::slowSpeed;
    };
    return std::any_of(settled_.begin(), settled_.end(), moves);
}

// A row's drift is (C(q + h v) - C(q)) / h - J v. Aiming at no speed instead would make a pendulum
// run down. A pin keeps minus its drift as its target.
void RigSystem::measureDrifts(const std::vector<Triple>& velocities) {
    const double rate = 1 / substepSeconds_;
    // By node, what a turn does to a lever beyond its first order: along the lever, and across it.
    shift_.resize(nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const double turn = substepSeconds_ * velocities[i].angular;
        const Rotation2<double> rotation = rotationOfTurn(turn);
        shift_[i] = {rate * (rotation.cos - 1), rate * (rotation.sin - turn)};
    }
    const auto driftOf = [&](std::uint32_t node, Point lever) {
        return shift_[node].x * lever + shift_[node].y * leftOf(lever);
    };
    for (Pin& pin : problem_.pins)
        pin.target = driftOf(pin.nodeA, pin.leverA) - driftOf(pin.nodeB, pin.leverB);
    if (nonlinear_.empty()) return;

    trialMoves_.resize(nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const Triple step = substepSeconds_ * velocities[i];
        const double turn = moves_[i].turn + step.angular;
        trialMoves_[i] = {moves_[i].translation + Point{step.x, step.y}, turn,
                          rotationOfTurn(turn)};
    }
    trialValues_.resize(problem_.generalRows.size());
    for (const NonlinearJoint& joint : nonlinear_) {
        joint.measure(trialMoves_.data(), trialValues_.data());
        for (std::uint32_t r = joint.rows.first; r < joint.rows.end; ++r) {
            GeneralRow& row = problem_.generalRows[r];
            if (!row.isRigid()) continue;
            row.drift = row.smoothness *
                        (rate * (trialValues_[r] - row.value) - row.speed(velocities.data()));
            if (magnitude(row.drift * row.curvature) > tuning::maxRodCurvature * rate)
                row.drift = 0;
        }
    }
}

void RigSystem::clearDrifts() {
    for (Pin& pin : problem_.pins) pin.target = {};
    for (GeneralRow& row : problem_.generalRows) row.drift = 0;
}

double RigSystem::workOfDrifts() const {
    double work = 0;
    for (const Pin& pin : problem_.pins) work += dot(pin.impulse, pin.target);
    for (const GeneralRow& row : problem_.generalRows) work -= row.impulse * row.drift;
    return work;
}

// The drifts come from the last substep's velocities. After a jerk they are wrong, and rows that
// aim by them do work from nowhere. If that may be much, this measures the drifts of the new
// velocities, and leaves them in place.
double RigSystem::unearnedWorkShare() {
    const double work = workOfDrifts();
    if (work <= 0) return 0;
    double energy = 0;
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        const Triple& velocity = settled_[i];
        energy += problem_.masses[i].x * (velocity.x * velocity.x + velocity.y * velocity.y) +
                  nodes_[i].inertia * velocity.angular * velocity.angular;
    }
    if (2 * work <= tuning::maxUnearnedWork * energy) return 0;
    measureDrifts(problem_.velocities);
    return 2 * (work - workOfDrifts()) / energy;
}

void RigSystem::measureTension() {
    for (Node& node : nodes_) node.stiffness = 0;
    for (const Pin& pin : problem_.pins) {
        nodes_[pin.nodeA].stiffness -= dot(pin.impulse, pin.leverA);
        nodes_[pin.nodeB].stiffness += dot(pin.impulse, pin.leverB);
    }
    for (const GeneralRow& row : problem_.generalRows) {
        if (row.nodeA == row.nodeB) continue;
        nodes_[row.nodeA].stiffness += row.impulse * row.swingA;
        nodes_[row.nodeB].stiffness += row.impulse * row.swingB;
    }
}

// Tension acts like a spring against any turn of a link or swing of a rod ("geometric stiffness",
// Tournier et al. 2015), and a substep is explicit in it. Where that spring is too fast for the
// substep, just enough inertia is added to keep it stable (Andrews et al. 2017).
double RigSystem::stableInertia(const Node& node) const {
    return maxOf(node.inertia,
                 tuning::stableInertiaShare * substepSeconds_ * node.stiffness - node.leverInertia);
}

double RigSystem::stableDamping(std::size_t damperRow) const {
    const GeneralRow& rod = problem_.generalRows[damperRow - 1];
    const double stiffness = -rod.impulse * rod.curvature;
    const double mass = inverseOrZero(problem_.generalRows[damperRow].inverseMass);
    return rod.nodeA == rod.nodeB ? 0 : maxOf(2 * substepSeconds_ * stiffness - mass, 0.0);
}

bool RigSystem::isUnstable() const {
    const auto fallsShort = [](double present, double needed, double bare) {
        return needed + bare > tuning::maxInertiaShortfall * (present + bare);
    };
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        const Node& node = nodes_[i];
        if (fallsShort(problem_.masses[i].angular, stableInertia(node), node.leverInertia))
            return true;
    }
    for (std::size_t r = 0; hasDampers_ && r < problem_.generalRows.size(); ++r) {
        const GeneralRow& row = problem_.generalRows[r];
        if (row.law == RowLaw::damper &&
            fallsShort(row.weight, stableDamping(r), inverseOrZero(row.inverseMass)))
            return true;
    }
    return false;
}

void RigSystem::stabilize(bool implicit) {
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        const Node& node = nodes_[i];
        problem_.masses[i].angular =
            implicit ? node.inertia + substepSeconds_ * maxOf(node.stiffness, 0.0)
                     : stableInertia(node);
    }
    for (std::size_t r = 0; hasDampers_ && r < problem_.generalRows.size(); ++r) {
        GeneralRow& row = problem_.generalRows[r];
        if (row.law == RowLaw::damper) row.weight = stableDamping(r);
    }
    problem_.forgetFactor();
}

}  // namespace pawl
