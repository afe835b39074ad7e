// The direct solver's constraints. Each row answers its speed s with the impulse
//     clamp(center - weight * (s - target), low, high).
// They come in three forms, because most rows have gradients that are nearly all zeros and ones.
#pragma once

#include <cstdint>

#include "joints/rows.hpp"
#include "solver/direct/triple.hpp"

namespace pawl {

/// The two nodes that a constraint joins, and the factor's block between them.
struct Coupling {
    std::uint32_t nodeA = 0;
    std::uint32_t nodeB = 0;
    std::uint32_t entry = 0;
};

/// Two rigid rows that hold a pair of anchors together. Its impulses are those on B.
struct Pin : Coupling {
    Point leverA, leverB;
    double weight = 0;
    Point target, center;
    /// The part of `impulse` that the velocities already hold.
    Point applied;
    Point impulse;

    Point gap;
    JointStart<double> start;

    [[nodiscard]] PAWL_INLINE Point speed(const Triple* velocities) const {
        const Triple& a = velocities[nodeA];
        const Triple& b = velocities[nodeB];
        return {(b.x - b.angular * leverB.y) - (a.x - a.angular * leverA.y),
                (b.y + b.angular * leverB.x) - (a.y + a.angular * leverA.x)};
    }
    [[nodiscard]] PAWL_INLINE Point demand(const Triple* velocities) const {
        return center - weight * (speed(velocities) - target);
    }
    PAWL_INLINE void push(Triple* impulses, Point amount) const {
        impulses[nodeA] -= {amount.x, amount.y, cross(leverA, amount)};
        impulses[nodeB] += {amount.x, amount.y, cross(leverB, amount)};
    }
};

enum class RowLaw : std::uint8_t {
    hold,
    spring,
    /// A spring that shares a budget with the next row.
    pairedSpring,
    stop,
    softStop,
    motor,
    contact,
    /// It follows its contact's one or two points.
    friction,
    /// Resists the sideways motion that the tension in the row before it would make unstable.
    damper,
};

enum class RowMode : std::uint8_t { free, atLow, atHigh };

struct BoundedRow : Coupling {
    /// The guess that a solve starts from, and leaves for the next.
    RowMode mode = RowMode::free;
    RowLaw law = RowLaw::hold;
    /// Its place among its joint's impulses.
    std::uint8_t index = 0;

    double weight = 0;
    double center = 0;
    double target = 0;
    double low = 0;
    double high = 0;
    double applied = 0;
    double impulse = 0;
    /// What it adds to the present factor.
    double factoredWeight = 0;
    /// The change of speed that a unit impulse makes on the bare bodies.
    double inverseMass = 0;

    double value = 0;
    /// For a row that is linear in the moves: its value as the step began.
    double startValue = 0;
    /// A spring's speed for each unit of its stretch.
    double rate = 0;
    /// As in Softness.
    double recoil = 0;
    /// A motor's or a conveyor's speed, or that of a bounce.
    double driveSpeed = 0;

    [[nodiscard]] double demandAt(double speed) const { return center - weight * (speed - target); }
    [[nodiscard]] double activeWeight() const { return mode == RowMode::free ? weight : 0; }
    /// The impulse that its mode gives.
    [[nodiscard]] double answer(double demand) const {
        return mode == RowMode::free ? demand : mode == RowMode::atLow ? low : high;
    }
    /// Takes the mode that a demand implies.
    void classify(double demand) {
        mode = demand <= low ? RowMode::atLow : demand >= high ? RowMode::atHigh : RowMode::free;
    }
    [[nodiscard]] bool isRigid() const { return law == RowLaw::hold || law == RowLaw::stop; }
    [[nodiscard]] bool isOfContact() const {
        return law == RowLaw::contact || law == RowLaw::friction;
    }
};

/// A row on the two angles alone.
struct AngularRow : BoundedRow {
    double onA = 0, onB = 0;
    /// Its joint reads its value once a step.
    bool sampledOnce = false;
    /// It is linear, so it has no curvature term.
    static constexpr double drift = 0;

    [[nodiscard]] PAWL_INLINE double speed(const Triple* velocities) const {
        return onA * velocities[nodeA].angular + onB * velocities[nodeB].angular;
    }
    PAWL_INLINE void push(Triple* impulses, double amount) const {
        impulses[nodeA].angular += amount * onA;
        impulses[nodeB].angular += amount * onB;
    }
    [[nodiscard]] Triple gradientA() const { return {0, 0, onA}; }
    [[nodiscard]] Triple gradientB() const { return {0, 0, onB}; }
};

struct GeneralRow : BoundedRow {
    Triple onA, onB;
    /// The speed at which the row's curvature alone would open it in this substep.
    double drift = 0;
    /// As in Row.
    double swingA = 0, swingB = 0, curvature = 0, twist = 0, smoothness = 1;
    /// Of a paired spring: the radius of the circle that bounds both impulses.
    double budget = 0;

    [[nodiscard]] PAWL_INLINE double speed(const Triple* velocities) const {
        return dot(onA, velocities[nodeA]) + dot(onB, velocities[nodeB]);
    }
    PAWL_INLINE void push(Triple* impulses, double amount) const {
        impulses[nodeA] += amount * onA;
        impulses[nodeB] += amount * onB;
    }
    [[nodiscard]] Triple gradientA() const { return onA; }
    [[nodiscard]] Triple gradientB() const { return onB; }
};

}  // namespace pawl
