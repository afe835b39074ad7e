// A rig's joints as constraints of its problem.
#pragma once

#include <variant>

#include "joints/kind_list.hpp"
#include "solver/direct/row_problem.hpp"
#include "solver/joint_loads.hpp"

namespace pawl {

/// A run of one of a problem's lists.
struct RowRange {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    template <class Row>
    [[nodiscard]] std::span<Row> of(std::vector<Row>& rows) const {
        return {rows.data() + first, rows.data() + end};
    }
};

struct RigJoint : Coupling {
    Slot slot = noSlot;
    RowRange pins, angularRows, generalRows;
    /// The place of its pin's first row among its impulses.
    std::uint32_t pinIndex = 0;
    LoadTotals<double> totals;
};

template <class Kind>
struct KindTerms {
    typename Kind::template Terms<double> terms;
};
template <class... Kinds>
std::variant<KindTerms<Kinds>...> variantOver(KindList<Kinds...>);

/// A joint with general rows, which only its kind can work out again at a new pose.
struct NonlinearJoint {
    std::uint32_t nodeA = 0;
    std::uint32_t nodeB = 0;
    RowRange rows;
    JointStart<double> start;
    decltype(variantOver(JointKinds{})) terms;

    /// Sets the value and the gradients of each of its rows.
    void linearize(const BodyMove<double>* moves, GeneralRow* all) const;
    /// Gives only the values, by the same index.
    void measure(const BodyMove<double>* moves, double* values) const;
};

struct Simulation;

/// Appends the joint's rows that are switched on, with their laws and their last impulses. The same
/// rows stay on through a step. A spring has its weight, and any other row an unlimited one.
void declareRows(const Simulation& sim, double substepSeconds, RigJoint& joint, RowProblem& problem,
                 std::vector<NonlinearJoint>& nonlinear);

}  // namespace pawl
