// Rigs that are solved together, with the contacts that press on them, through one step. It follows
// RATTLE (Andersen 1983): `drive` finds velocities that keep every joint closed after the move,
// `move` makes it and projects out what error is left, and `relax` projects the velocities. Errors
// are closed by position alone, so closing them makes neither load nor speed.
#pragma once

#include "solver/direct/rig_rows.hpp"
#include "solver/solver_bodies.hpp"

namespace pawl {

/// What the systems of one worker share while they are planned.
struct SystemPlanner {
    MinimumDegree minimumDegree;
    /// By solver index. All are noSlot between plans.
    std::vector<std::uint32_t> nodeOf;
    std::vector<std::uint32_t> indices;
    std::vector<GraphEdge> edges;
};

struct PressingContact : ContactPlace {
    /// It is here for its load alone, and not for the masses that meet.
    bool byLoad = false;
};

class RigSystem {
public:
    /// Filled before `plan`.
    std::vector<Slot> jointSlots;
    std::vector<PressingContact> contacts;
    /// How many of those are on squeezed bodies.
    std::size_t squeezingContacts = 0;
    /// Iterated constraints also act on its bodies.
    bool touched = false;
    /// A joint of it has asked for that.
    bool exact = false;

    /// Numbers the bodies and orders their elimination. False if that passes the fill budget.
    bool plan(const Simulation& sim, SystemPlanner& planner, std::size_t budget);
    void prepare(Simulation& sim);

    /// Call it before the substep's forces, in case an iterated contact has bounced off the system.
    void noteBounces();
    void drive();
    /// Closes the joints again, after iterated constraints have pushed on them.
    void correct();
    void move(bool lastSubstep);
    void relax(bool lastSubstep);
    /// Brings the rest of the rig back to the bodies that continuous collision has stopped short.
    void closeUpAroundStops();
    void store(Simulation& sim);
    /// Since `prepare`.
    [[nodiscard]] SolveCounts counts() const { return problem_.counts; }

private:
    enum class Projection : std::uint8_t { done, converging, slow };
    struct Node {
        std::uint32_t index = staticIndex;
        /// Its own, without what is added for stability.
        double inertia = 0;
        /// What resists a turn about its anchors, beyond its inertia.
        double leverInertia = 0;
        /// The angular stiffness that tension gives it, times the substep.
        double stiffness = 0;
        /// With what was added for the last solve.
        double solvedInertia = 0;
        /// As the last solve handed it to the iterative solver.
        float storedSpin = 0;
    };
    struct RigContact : Coupling {
        std::uint32_t firstRow = 0, points = 0;
        double friction = 0, restitution = 0, approach = 0, earlierImpact = 0;
        /// Each point's least impulse in any substep.
        std::array<double, 2> lasting{};
        bool pushed = false;
        /// Over the substeps.
        Triple onA, onB;
    };

    // rig_setup.cpp
    /// There is no limit for a system that has a joint of the host's.
    [[nodiscard]] std::uint64_t allowedBlocks(const Simulation& sim) const;
    void prepareNodes();
    void prepareContact(const Simulation& sim, const PressingContact& place, RigContact& contact);
    void measureLevers();
    void weighRows();

    // rig_velocities.cpp
    /// At the start of a substep, added inertia has no momentum.
    void loadVelocities(bool substepBegins);
    void storeVelocities();
    void solveAgain();
    void projectVelocities();
    void aimBounces();
    void aimRows();
    void aimAtDrifts();
    void shareBudget(GeneralRow& x, GeneralRow& y);
    void boundFriction();
    void addUpLoads();

    // rig_curvature.cpp
    [[nodiscard]] bool isFast() const;
    void measureDrifts(const std::vector<Triple>& velocities);
    void clearDrifts();
    [[nodiscard]] double workOfDrifts() const;
    /// As a share of the kinetic energy.
    [[nodiscard]] double unearnedWorkShare();
    void measureTension();
    [[nodiscard]] double stableInertia(const Node& node) const;
    [[nodiscard]] double stableDamping(std::size_t damperRow) const;
    [[nodiscard]] bool isUnstable() const;
    /// Adds the inertia that the present tension needs, or else all that makes its spring implicit.
    void stabilize(bool implicit);

    // rig_positions.cpp
    void linearize();
    [[nodiscard]] static Point errorOf(const Pin& pin);
    [[nodiscard]] static double errorOf(const BoundedRow& row);
    [[nodiscard]] double worstValue();
    [[nodiscard]] double squaredError();
    /// One Gauss-Newton step toward no error.
    Projection project(double farthestShift, double tolerance);
    void addMoments(double sign);
    void storeMoves();
    void shiftBy(double share);

    SolverBodies* solver_ = nullptr;
    double substepSeconds_ = 0;
    double bounceSpeed_ = 0;
    double totalMass_ = 0;
    double totalInertia_ = 0;
    /// This substep's projection was more than a touch.
    bool shiftedFar_ = false;
    /// The widest gap of a rigid row, at the last pose.
    double widestGap_ = 0;
    bool hasDampers_ = false;
    bool hasClusters_ = false;

    RowProblem problem_;
    std::vector<Node> nodes_;
    std::vector<RigJoint> joints_;
    std::vector<NonlinearJoint> nonlinear_;
    std::vector<RigContact> rigContacts_;
    /// By node: since the step began, and as the last substep ended.
    std::vector<BodyMove<double>> moves_;
    std::vector<Triple> settled_;
    /// The graph that `problem_.order` was found for, which is usually the next step's too.
    std::vector<GraphEdge> orderedEdges_;
    bool ordered_ = false;

    // Working space.
    std::vector<BodyMove<double>> trialMoves_;
    std::vector<Triple> shift_;
    std::vector<double> trialValues_;
    std::vector<std::array<double, 4>> levers_;
};

}  // namespace pawl
