// The velocities that satisfy a set of bounded rows. They minimise a convex, piecewise quadratic
// cost, and Newton's method finds them. The view is that of MuJoCo (Todorov 2014) and SAP (Castro
// et al. 2022). Redundant rows need no special care: they share their load.
#pragma once

#include "solver/direct/block_factor.hpp"

namespace pawl {

/// What solving has taken: rows gone through, and 3 by 3 block products.
struct SolveCounts {
    std::uint64_t rows = 0;
    std::uint64_t blocks = 0;
};

/// The nodes in the order's range are free. Those after them keep their velocities.
class RowProblem {
public:
    Elimination order;
    std::vector<Triple> masses;
    std::vector<Triple> velocities;
    std::vector<Pin> pins;
    std::vector<AngularRow> angularRows;
    std::vector<GeneralRow> generalRows;
    /// Settle the modes as closely in a large system as in a small one.
    bool exact = false;
    SolveCounts counts;
    /// Once `counts` passes this, each solve takes one Newton step.
    std::uint64_t mostBlocks = UINT64_MAX;

    /// Counts one pass over the rows. A pin is two.
    void countPass() { counts.rows += 2 * pins.size() + angularRows.size() + generalRows.size(); }

    /// Visits all but the pins.
    template <class Visit>
    PAWL_INLINE void forEachRow(Visit visit) {
        for (AngularRow& row : angularRows) visit(row);
        for (GeneralRow& row : generalRows) visit(row);
    }

    /// Call it when the masses or gradients have changed.
    void forgetFactor() { factored_ = false; }
    /// Finds the velocities and each row's impulse. The work is bounded.
    void solve();
    /// Turns impulses on the free nodes into their response, with the free rows holding.
    void respond(std::vector<Triple>& impulses);

private:
    struct ModeError {
        double energy = 0;
        double speed = 0;
    };

    void factor();
    void findResidual(bool withBoundedRows);
    /// Returns the share of the Newton step that it took.
    double takeStep(bool searched);
    [[nodiscard]] double searchLine();
    /// Sets the impulses after a full step, corrects the modes, and says how wrong they were.
    ModeError updateModes(bool releaseAll);
    /// Gives every row the mode that its demand implies.
    void reclassify();
    void giveUp();
    /// Kinetic, with a floor for a system at rest.
    [[nodiscard]] double energyOf(const std::vector<Triple>& motion) const;

    BlockFactor factor_;
    bool factored_ = false;
    /// The impulse that the velocities lack, if each row keeps its mode.
    std::vector<Triple> residual_;
    std::vector<Triple> step_, start_;
    struct RowOnLine {
        const BoundedRow* row;
        double demand;
        /// Along the step.
        double speed;
    };
    std::vector<RowOnLine> line_;
};

}  // namespace pawl
