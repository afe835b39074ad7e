// A contact as rows. They stay fixed through a step, so its separation is linear in the bodies'
// moves. That errs on the safe side: a turning corner curves away from what it would hit.
#pragma once

#include "math/vector.hpp"

namespace pawl {

/// A ContactPlace, in lanes.
template <class F>
struct PlaceLanes {
    Rotation2<F> rotationA;
    Vector2<F> drift, fromCenterA, fromCenterB;
    F turn{};
};

template <class F>
struct ContactPointRow {
    /// Each body's lever, crossed with the normal.
    F armA{}, armB{};
    F separation{};
};

template <class F>
struct ContactRows {
    /// In the world. Friction acts along its right, with these arms.
    Vector2<F> normal;
    F frictionArmA{}, frictionArmB{};
    ContactPointRow<F> first, second;
};

/// `second` must repeat `first` where the manifold has one point.
template <class F>
PAWL_INLINE ContactRows<F> contactRows(const PlaceLanes<F>& place, Vector2<F> localNormal,
                                       Vector2<F> first, F firstSeparation, Vector2<F> second,
                                       F secondSeparation) {
    const Vector2<F> normal = rotate(place.rotationA, localNormal);
    const F drift = dot(localNormal, place.drift);
    const F armA = cross(place.fromCenterA, normal);
    const F armB = cross(place.fromCenterB, normal);
    const F firstArm = cross(first, localNormal);
    const F secondArm = cross(second, localNormal);
    const F depth = dot(first + second, localNormal) * splat<F>(0.5);
    return {
        normal,
        -(dot(place.fromCenterA, normal) + depth),
        -(dot(place.fromCenterB, normal) + depth),
        {armA + firstArm, armB + firstArm, firstSeparation + (drift + place.turn * firstArm)},
        {armA + secondArm, armB + secondArm, secondSeparation + (drift + place.turn * secondArm)}};
}

}  // namespace pawl
