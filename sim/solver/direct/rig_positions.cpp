// A rig system's move in each substep, and the projection that closes what gaps it leaves.
#include "collision/geometry.hpp"
#include "solver/direct/rig_system.hpp"

namespace pawl {
namespace {

double withoutCreep(double value, double impulse, double weight) {
    if (magnitude(value) * weight <= tuning::keptCreepSeconds * magnitude(impulse))
        return value - clampTo(value, tuning::maxKeptCreep);
    return value - clampTo(value, minOf(tuning::keptCreepSeconds * magnitude(impulse) / weight,
                                        tuning::maxKeptCreep));
}

}  // namespace

void RigSystem::linearize() {
    problem_.countPass();
    for (BodyMove<double>& move : moves_) move.rotation = rotationOfTurn(move.turn);
    for (Pin& pin : problem_.pins) {
        const JointFrame<double> frame =
            frameAfter(pin.start, moves_[pin.nodeA], moves_[pin.nodeB]);
        pin.leverA = frame.leverA;
        pin.leverB = frame.leverB;
        pin.gap = frame.gap;
    }
    for (AngularRow& row : problem_.angularRows) {
        if (row.sampledOnce) continue;
        row.value =
            row.startValue + (row.onA * moves_[row.nodeA].turn + row.onB * moves_[row.nodeB].turn);
    }
    for (const NonlinearJoint& joint : nonlinear_)
        joint.linearize(moves_.data(), problem_.generalRows.data());
    const auto tripleOf = [&](std::uint32_t node) {
        return Triple{moves_[node].translation.x, moves_[node].translation.y, moves_[node].turn};
    };
    for (const RigContact& contact : rigContacts_) {
        for (std::uint32_t r = contact.firstRow; r < contact.firstRow + contact.points; ++r) {
            GeneralRow& row = problem_.generalRows[r];
            row.value = row.startValue + dot(row.onA, tripleOf(row.nodeA)) +
                        dot(row.onB, tripleOf(row.nodeB));
        }
    }
    problem_.forgetFactor();
}

Point RigSystem::errorOf(const Pin& pin) {
    return {withoutCreep(pin.gap.x, pin.impulse.x, pin.weight),
            withoutCreep(pin.gap.y, pin.impulse.y, pin.weight)};
}

double RigSystem::errorOf(const BoundedRow& row) {
    if (!row.isRigid() || row.weight == 0) return 0;
    return row.law == RowLaw::stop ? minOf(row.value + tuning::stopSlop, 0.0)
                                   : withoutCreep(row.value, row.impulse, row.weight);
}

double RigSystem::worstValue() {
    double worst = 0;
    for (const Pin& pin : problem_.pins)
        worst = maxOf(worst, maxOf(magnitude(pin.gap.x), magnitude(pin.gap.y)));
    problem_.forEachRow([&](const BoundedRow& row) {
        if (row.isRigid() && row.weight > 0)
            worst = maxOf(worst, row.law == RowLaw::stop ? -row.value : magnitude(row.value));
    });
    return worst;
}

double RigSystem::squaredError() {
    double sum = 0;
    for (const Pin& pin : problem_.pins) {
        const Point error = errorOf(pin);
        sum += pin.weight * dot(error, error);
    }
    problem_.forEachRow([&](const BoundedRow& row) {
        const double error = errorOf(row);
        sum += row.weight * error * error;
    });
    return sum;
}

void RigSystem::shiftBy(double share) {
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        moves_[i].translation += share * Point{shift_[i].x, shift_[i].y};
        moves_[i].turn += share * shift_[i].angular;
    }
}

RigSystem::Projection RigSystem::project(double farthestShift, double tolerance) {
    widestGap_ = worstValue();
    if (widestGap_ < tolerance) return Projection::done;

    shift_.assign(nodes_.size(), {});
    double before = 0;
    double worst = 0;
    for (const Pin& pin : problem_.pins) {
        const Point error = errorOf(pin);
        pin.push(shift_.data(), -pin.weight * error);
        before += pin.weight * dot(error, error);
        worst = maxOf(worst, maxOf(magnitude(error.x), magnitude(error.y)));
    }
    problem_.forEachRow([&](auto& row) {
        const double error = errorOf(row);
        if (error == 0) return;
        row.mode = RowMode::free;
        row.push(shift_.data(), -row.weight * error);
        before += row.weight * error * error;
        worst = maxOf(worst, magnitude(error));
    });
    if (worst < tolerance) return Projection::done;
    problem_.respond(shift_);

    double farthest = 0;
    double widest = 0;
    double total = 0;
    for (const Triple& shift : shift_) {
        farthest = maxOf(farthest, maxOf(magnitude(shift.x), magnitude(shift.y)));
        widest = maxOf(widest, magnitude(shift.angular));
        total += dot(shift, shift);
    }
    if (!(total < unlimited<double>())) return Projection::done;
    if (maxOf(farthest, widest) < tuning::maxLinearCorrection) {
        shiftBy(1);
        problem_.forEachRow([&](auto& row) { row.value += row.speed(shift_.data()); });
        return Projection::done;
    }

    shiftedFar_ = true;

    // A rig that cannot be satisfied has no point to home in on, so a step counts only if it helps.
    const double excess = maxOf(farthest / farthestShift, widest / tuning::maxProjectionTurn);
    double share = 1 / maxOf(excess, 1.0);
    shiftBy(share);
    for (int halvings = 0; halvings <= tuning::maxProjectionHalvings; ++halvings) {
        linearize();
        const double after = squaredError();
        const bool heldBack =
            halvings == 0 && widest > tuning::maxProjectionTurn && farthest <= farthestShift;
        if (after < before)
            return after < before / 2 || heldBack ? Projection::converging : Projection::slow;
        shiftBy(halvings < tuning::maxProjectionHalvings ? -share / 2 : -share);
        share /= 2;
    }
    linearize();
    return Projection::done;
}

// Loads are added up after the move, but most of each impulse acted at the levers before it.
void RigSystem::addMoments(double sign) {
    for (RigJoint& joint : joints_) {
        LoadTotals<double>& totals = joint.totals;
        for (const Pin& pin : joint.pins.of(problem_.pins)) {
            totals.onA.angular -= sign * cross(pin.leverA, pin.impulse);
            totals.onB.angular += sign * cross(pin.leverB, pin.impulse);
        }
        for (const GeneralRow& row : joint.generalRows.of(problem_.generalRows)) {
            totals.onA.angular += sign * row.impulse * row.onA.angular;
            totals.onB.angular += sign * row.impulse * row.onB.angular;
        }
    }
}

void RigSystem::move(bool lastSubstep) {
    if (hasClusters_) addMoments(1);
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const BodyQuad& velocity = solver_->velocities[nodes_[i].index];
        moves_[i].translation += substepSeconds_ * Point{velocity.x, velocity.y};
        moves_[i].turn += substepSeconds_ * velocity.angular;
    }
    shiftedFar_ = false;
    if (touched) measureTension();
    stabilize(false);
    linearize();
    const double tolerance = lastSubstep ? tuning::negligibleError : tuning::deferredError;
    for (int i = 0; i < tuning::maxProjections; ++i) {
        const Projection result = project(tuning::maxProjectionSpeed * substepSeconds_,
                                          i == 0 ? tolerance : maxOf(tolerance, tuning::stopSlop));
        if (result != Projection::converging) break;
    }
    if (hasClusters_) addMoments(-1);
    if (lastSubstep || touched) storeMoves();
}

void RigSystem::closeUpAroundStops() {
    double shortest = 1;
    for (std::size_t i = 0; i < problem_.order.size(); ++i)
        shortest = minOf<double>(shortest, solver_->fractions[nodes_[i].index]);
    if (shortest == 1) return;
    const double gapBefore = worstValue();
    trialMoves_ = moves_;
    double setBack = 0;
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        const double fraction = solver_->fractions[nodes_[i].index];
        if (fraction == 1) continue;
        setBack = maxOf(setBack, (1 - fraction) * (length(moves_[i].translation) + linearSlop));
        moves_[i].translation = fraction * moves_[i].translation;
        moves_[i].turn *= fraction;
        const double hold = tuning::stoppedMassRatio * totalMass_ / problem_.masses[i].x;
        problem_.masses[i] = hold * problem_.masses[i];
    }

    // Only what is rigid may drag a stopped body on.
    problem_.forEachRow([](BoundedRow& row) {
        if (row.law != RowLaw::hold) row.mode = RowMode::atLow;
    });
    const auto closeUp = [&] {
        linearize();
        const double farthest = 2 * setBack + tuning::maxProjectionSpeed * substepSeconds_;
        for (int i = 0; i < tuning::maxProjectionsAtWalls; ++i) {
            if (project(farthest, tuning::stopSlop) == Projection::done) break;
        }
    };
    closeUp();
    // If the rest cannot be brought back that far, the whole rig stops with its first body.
    if (widestGap_ > gapBefore + tuning::maxGapAtWalls) {
        for (std::size_t i = 0; i < problem_.order.size(); ++i) {
            moves_[i].translation = shortest * trialMoves_[i].translation;
            moves_[i].turn = shortest * trialMoves_[i].turn;
        }
        closeUp();
    }
    storeMoves();
}

void RigSystem::storeMoves() {
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        const Vec2 translation = convert<float>(moves_[i].translation);
        solver_->moves[nodes_[i].index] = {translation.x, translation.y,
                                           static_cast<float>(moves_[i].turn)};
    }
}

}  // namespace pawl
