#include "solver/direct/row_problem.hpp"

#include "solver/constants.hpp"

namespace pawl {
namespace {

bool isBounded(const BoundedRow& row) {
    return row.low > -unlimited<double>() || row.high < unlimited<double>();
}

}  // namespace

void RowProblem::factor() {
    countPass();
    counts.blocks += order.size() + order.work();
    factor_.reset(order, masses);
    for (const Pin& pin : pins) factor_.addPin(pin, pin.weight, pin.leverA, pin.leverB);
    forEachRow([&](auto& row) {
        row.factoredWeight = row.activeWeight();
        if (row.factoredWeight != 0) factor_.add(row, row.factoredWeight, row.onA, row.onB);
    });
    factor_.factor(order, masses);
    factored_ = true;
}

void RowProblem::respond(std::vector<Triple>& impulses) {
    bool current = factored_;
    if (current) {
        forEachRow([&](const auto& row) { current &= row.factoredWeight == row.activeWeight(); });
    }
    if (!current) factor();
    countPass();
    counts.blocks += order.size() + order.spareEntry();
    factor_.solve(order, impulses);
}

void RowProblem::findResidual(bool withBoundedRows) {
    residual_.assign(velocities.size(), {});
    for (const Pin& pin : pins)
        pin.push(residual_.data(), pin.demand(velocities.data()) - pin.applied);
    forEachRow([&](const auto& row) {
        if (!withBoundedRows && isBounded(row)) return;
        const double impulse =
            row.answer(row.mode == RowMode::free ? row.demandAt(row.speed(velocities.data())) : 0);
        if (impulse != row.applied) row.push(residual_.data(), impulse - row.applied);
    });
}

// A row that holds past its bound while it aims at rest only takes energy away, and is judged by
// how much. Any other wrong mode may add energy or pass a stop, and is judged by its speed.
RowProblem::ModeError RowProblem::updateModes(bool releaseAll) {
    ModeError error;
    forEachRow([&](auto& row) {
        const double speed = row.speed(velocities.data());
        const double demand = row.demandAt(speed);
        row.impulse = row.answer(demand);
        const double excess = row.impulse - clampBetween(demand, row.low, row.high);
        if (excess == 0) return;
        if (row.mode == RowMode::free) {
            const double miss = magnitude(excess) * row.inverseMass;
            const bool drives = excess * speed > 0 && magnitude(speed) > tuning::slowSpeed;
            if (miss < tuning::negligibleSpeed || (!drives && !releaseAll)) return;
            if (drives) error.speed = maxOf(error.speed, minOf(magnitude(speed), miss));
            // A contact moves the whole rig, for which its weight stands, and not the bare body.
            const double ease =
                row.isOfContact() ? tuning::frictionWeight / row.weight : row.inverseMass;
            error.energy += excess * excess * ease / 2;
            row.classify(demand);
        } else {
            const double miss = magnitude(demand - row.impulse) / row.weight;
            if (!(miss > tuning::negligibleSpeed)) return;
            error.speed =
                maxOf(error.speed, row.impulse == 0
                                       ? tuning::passedStopShare * miss
                                       : minOf(miss, magnitude(row.impulse) * row.inverseMass));
            // Never straight to the other bound, or a stiff motor would swing between the two.
            row.mode = RowMode::free;
        }
        row.push(residual_.data(), row.answer(demand) - row.impulse);
    });
    return error;
}

double RowProblem::energyOf(const std::vector<Triple>& motion) const {
    double twice = 0;
    for (std::size_t node = 0; node < order.size(); ++node) {
        twice += dot(motion[node], masses[node] * motion[node]) +
                 masses[node].x * tuning::slowSpeed * tuning::slowSpeed;
    }
    return twice / 2;
}

void RowProblem::reclassify() {
    forEachRow([&](auto& row) {
        const double demand = row.demandAt(row.speed(velocities.data()));
        const double before = row.answer(demand);
        row.classify(demand);
        row.impulse = row.answer(demand);
        if (row.impulse != before) row.push(residual_.data(), row.impulse - before);
    });
}

// Along the step the cost's slope rises piecewise linearly. It is that of the present modes, which
// is zero at the full step, plus a term for each row that has left its mode. Newton's method finds
// its zero, and bisection keeps that within bounds.
double RowProblem::searchLine() {
    double descent = 0;
    for (std::size_t node = 0; node < order.size(); ++node)
        descent += dot(residual_[node], step_[node]);
    line_.clear();
    forEachRow([&](const auto& row) {
        line_.push_back(
            {&row, row.demandAt(row.speed(velocities.data())), row.speed(step_.data())});
    });

    double below = 0;
    double above = 1;
    double length = 1;
    for (int i = 0; i < tuning::maxLineSearchSteps; ++i) {
        counts.rows += line_.size() / 4;
        double slope = (length - 1) * descent;
        double curvature = descent;
        for (const auto& [row, start, speed] : line_) {
            const double demand = start - length * row->weight * speed;
            const double allowed = clampBetween(demand, row->low, row->high);
            slope += speed * (row->answer(demand) - allowed);
            curvature +=
                ((allowed == demand ? row->weight : 0) - row->activeWeight()) * speed * speed;
        }
        const double next = length - slope / curvature;
        if (!(magnitude(next - length) > 1e-9 * length) || (length == 1 && slope < 0)) break;
        (slope < 0 ? below : above) = length;
        length = next > below && next < above ? next : (below + above) / 2;
    }
    return length;
}

double RowProblem::takeStep(bool searched) {
    step_ = residual_;
    respond(step_);
    const double length = searched ? searchLine() : 1;
    for (std::size_t node = 0; node < order.size(); ++node) {
        velocities[node] += length * step_[node];
        residual_[node] = (1 - length) * residual_[node];
    }
    return length;
}

// An unsettled answer is kept only if it has no more energy than the start. Otherwise the bounded
// rows sit this solve out, which leaves a projection.
void RowProblem::giveUp() {
    reclassify();
    if (energyOf(velocities) <= energyOf(start_)) return;
    velocities = start_;
    forEachRow([](BoundedRow& row) {
        if (isBounded(row)) row.mode = RowMode::atLow;
    });
    findResidual(false);
    takeStep(false);
    forEachRow([&](auto& row) {
        row.impulse = isBounded(row) ? row.applied : row.demandAt(row.speed(velocities.data()));
    });
}

void RowProblem::solve() {
    // Another factoring costs a large system more, and it nearly always has some row that is out.
    // The next solve starts from the corrected modes, so what is let be lasts one substep.
    const double size = exact ? 0 : order.size() / tuning::largeSystemBodies;
    const double leniency = clampBetween(size * size, tuning::minLeniency, 1.0);
    findResidual(true);
    for (int i = 0;; ++i) {
        if (i == 1) {
            start_ = velocities;
            for (std::size_t node = 0; node < order.size(); ++node) start_[node] -= step_[node];
        }
        if (i == tuning::maxNewtonSteps || (i > 0 && counts.blocks > mostBlocks)) {
            giveUp();
            break;
        }
        const bool searched = i >= tuning::fullNewtonSteps;
        if (searched) reclassify();
        if (takeStep(searched) < 1) continue;
        // Rows that only hold more and more settle in fewer steps.
        const ModeError error = updateModes(i == 0 || searched || size < 1);
        const double allowance = leniency * (1 + i * i);
        if (error.speed <= allowance * tuning::maxModeErrorSpeed &&
            (error.energy == 0 ||
             error.energy <= allowance * tuning::maxModeErrorEnergy * energyOf(velocities)))
            break;
    }
    for (Pin& pin : pins) pin.impulse = pin.demand(velocities.data());
}

}  // namespace pawl
