#include "solver/direct/rig_rows.hpp"

#include "solver/solver_pose.hpp"

namespace pawl {
namespace {

/// What a joint asks of one row.
struct RowRequest {
    RowLaw law;
    int index;
    Softness<double> softness;
    double budget;
    double driveSpeed;
};

/// Hands each constraint that is on to `Taker`'s `takePin` or `take`.
template <class Taker>
class RowFeed : public RowByRow<RowFeed<Taker>, double> {
    using Base = RowByRow<RowFeed, double>;

public:
    PAWL_INLINE RowFeed(const JointFrame<double>& now, Taker& taker) : Base(now), taker_(taker) {}

    template <class R>
    PAWL_INLINE void hold(int index, const R& row, Softness<double> softness, double budget) {
        const RowLaw spring = std::exchange(paired_, false) ? RowLaw::pairedSpring : RowLaw::spring;
        feed(row, {softness.give > 0 ? spring : RowLaw::hold, index, softness, budget, 0});
    }
    template <class R>
    PAWL_INLINE void stop(int index, const R& row, Softness<double> softness, double budget) {
        feed(row,
             {softness.give > 0 ? RowLaw::softStop : RowLaw::stop, index, softness, budget, 0});
    }
    template <class R>
    PAWL_INLINE void motor(int index, const R& row, const MotorTerms<double>& terms) {
        feed(row, {RowLaw::motor, index, {}, terms.budget, terms.speed});
    }
    PAWL_INLINE void pull(int index, Softness<double> softness, double budget) {
        if (budget == 0) return;
        paired_ = budget < unlimited<double>();
        if (softness.give > 0 || paired_) {
            Base::pull(index, softness, budget);
        } else {
            taker_.takePin(index);
        }
    }

private:
    template <class R>
    PAWL_INLINE void feed(const R& row, const RowRequest& request) {
        if (request.budget == 0) return;
        taker_.take(row, request);
        if constexpr (std::is_same_v<R, Row<double>>) {
            if (row.curvature == 0) return;
            taker_.take(Row<double>{0, leftOf(row.linearA), leftOf(row.linearB)},
                        {RowLaw::damper, request.index, {}, unlimited<double>(), 0});
        }
    }

    Taker& taker_;
    bool paired_ = false;
};

PAWL_INLINE void copyRow(const Row<double>& from, GeneralRow& to) {
    to.value = from.value;
    to.onA = {from.linearA.x, from.linearA.y, from.angularA};
    to.onB = {from.linearB.x, from.linearB.y, from.angularB};
    to.swingA = from.swingA;
    to.swingB = from.swingB;
    to.curvature = from.curvature;
    to.twist = from.twist;
    to.smoothness = from.smoothness;
}

/// Appends each constraint to the problem.
struct Declarer {
    RigJoint& joint;
    RowProblem& problem;
    const JointLoad& load;
    const JointStart<double>& start;
    bool sampledOnce;
    /// Of the joint's own bodies, which size its springs even if they are members of clusters.
    Triple inverseMassA, inverseMassB;

    PAWL_INLINE void takePin(int index) {
        // Within one welded cluster it has nothing left to hold.
        if (joint.nodeA == joint.nodeB) return;
        Pin& pin = problem.pins.emplace_back();
        static_cast<Coupling&>(pin) = static_cast<const Coupling&>(joint);
        pin.start = start;
        pin.leverA = start.leverA;
        pin.leverB = start.leverB;
        pin.gap = start.gap;
        pin.impulse = {load.rowImpulses[index], load.rowImpulses[index + 1]};
        joint.pinIndex = static_cast<std::uint32_t>(index);
    }
    PAWL_INLINE void take(const AngleRow<double>& given, const RowRequest& request) {
        AngularRow& row = problem.angularRows.emplace_back();
        fill(row, request);
        row.value = row.startValue = given.value;
        row.onA = given.angularA;
        row.onB = given.angularB;
        row.sampledOnce = sampledOnce;
        sizeSpring(row, request);
    }
    PAWL_INLINE void take(const Row<double>& given, const RowRequest& request) {
        GeneralRow& row = problem.generalRows.emplace_back();
        fill(row, request);
        copyRow(given, row);
        row.budget = request.budget;
        sizeSpring(row, request);
    }
    /// It leaves out levers, so the stiffness is constant.
    template <class R>
    PAWL_INLINE void sizeSpring(R& row, const RowRequest& request) const {
        row.weight = unlimited<double>();
        if (request.softness.give == 0) return;
        const Triple ease = inverseMassA * row.gradientA() * row.gradientA() +
                            inverseMassB * row.gradientB() * row.gradientB();
        row.weight = inverseOrZero(request.softness.give *
                                   (ease.x + ease.y > 0 ? ease.x + ease.y : ease.angular));
    }
    PAWL_INLINE void fill(BoundedRow& row, const RowRequest& request) const {
        static_cast<Coupling&>(row) = static_cast<const Coupling&>(joint);
        row.law = request.law;
        row.index = static_cast<std::uint8_t>(request.index);
        row.rate = request.softness.rate;
        row.recoil = request.softness.recoil;
        row.driveSpeed = request.driveSpeed;
        row.high = request.budget;
        row.low = row.law == RowLaw::stop || row.law == RowLaw::softStop ? 0 : -request.budget;
        if (row.law != RowLaw::damper) row.impulse = load.rowImpulses[row.index];
    }
};

/// Calls `visit(index, row)` for each general row.
template <class Visit>
struct GeneralRowsOnly {
    RowRange rows;
    Visit visit;

    PAWL_INLINE void takePin(int /*index*/) {}
    PAWL_INLINE void take(const AngleRow<double>& /*row*/, const RowRequest& /*request*/) {}
    PAWL_INLINE void take(const Row<double>& row, const RowRequest& /*request*/) {
        if (rows.first < rows.end) visit(rows.first++, row);
    }
};

template <class Visit>
void visitGeneralRows(const NonlinearJoint& joint, const BodyMove<double>* moves, Visit visit) {
    std::visit(
        [&]<class Kind>(const KindTerms<Kind>& prepared) __attribute__((flatten)) {
            const JointFrame<double> frame =
                frameFor<Kind>(joint.start, moves[joint.nodeA], moves[joint.nodeB]);
            GeneralRowsOnly<Visit> taker{joint.rows, visit};
            RowFeed feed(frame, taker);
            Kind::rows(prepared.terms, feed);
        },
        joint.terms);
}

template <class Kind>
[[gnu::flatten]] void declareKind(const Simulation& sim, double substepSeconds, RigJoint& out,
                                  RowProblem& problem, std::vector<NonlinearJoint>& nonlinear) {
    const Joint& joint = sim.state.joints[out.slot];
    const JointLoad& load = sim.state.jointLoads[out.slot];
    const JointPose pose = solverPoseOf<Kind>(sim, joint);
    const auto terms =
        Kind::template prepare<double>({joint.tuning, pose, load.memory, substepSeconds});
    const JointFrame<double> frame{
        pose.start.leverA, pose.start.leverB, pose.start.gap, {}, {}, 0, 0, {}};
    const auto inverseMassOf = [&](Slot body) {
        const Bulk& bulk = sim.cache.bulks[body];
        return Triple{bulk.inverseMass, bulk.inverseMass, bulk.inverseInertia};
    };
    const auto sizeOf = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };

    out.pins.first = sizeOf(problem.pins);
    out.angularRows.first = sizeOf(problem.angularRows);
    out.generalRows.first = sizeOf(problem.generalRows);
    Declarer declarer{out,
                      problem,
                      load,
                      pose.start,
                      Kind::samplesOnce,
                      inverseMassOf(actingA<Kind>(joint)),
                      inverseMassOf(joint.bodyB)};
    RowFeed feed(frame, declarer);
    Kind::rows(terms, feed);
    out.pins.end = sizeOf(problem.pins);
    out.angularRows.end = sizeOf(problem.angularRows);
    out.generalRows.end = sizeOf(problem.generalRows);
    if (out.generalRows.first == out.generalRows.end) return;
    nonlinear.push_back(
        {out.nodeA, out.nodeB, out.generalRows, pose.start, KindTerms<Kind>{terms}});
}

constexpr auto declarers = JointKinds::map([]<class Kind>(Kind) { return &declareKind<Kind>; });

}  // namespace

void declareRows(const Simulation& sim, double substepSeconds, RigJoint& joint, RowProblem& problem,
                 std::vector<NonlinearJoint>& nonlinear) {
    declarers[sim.state.joints[joint.slot].kind](sim, substepSeconds, joint, problem, nonlinear);
}

void NonlinearJoint::linearize(const BodyMove<double>* moves, GeneralRow* all) const {
    visitGeneralRows(*this, moves, [all](std::uint32_t index, const Row<double>& row) {
        copyRow(row, all[index]);
    });
}

void NonlinearJoint::measure(const BodyMove<double>* moves, double* values) const {
    visitGeneralRows(*this, moves, [values](std::uint32_t index, const Row<double>& row) {
        values[index] = row.value;
    });
}

}  // namespace pawl
