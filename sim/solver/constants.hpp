// Every number that tunes the solver. Each affects results, so changing one takes a new simulation
// revision. docs/solver.md has the equations that they appear in.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pawl::tuning {

// Which method a rig gets.

/// Iteration passes an impulse along by about one joint a substep, and less where a light body
/// carries a heavy one or a long lever. A tree within these bounds needs no more than that.
inline constexpr std::size_t maxLightJoints = 32;
/// In joints, from the middle of the tree.
inline constexpr std::size_t maxLightRadius = 6;
/// The joints on one body.
inline constexpr std::size_t maxLightDegree = 8;
inline constexpr float maxLightMassRatio = 8;
/// A body's mass at the end of a lever, against its own inertia.
inline constexpr float maxLightLeverage = 16;

/// The 3 by 3 block products that one factoring may take, for a count of joints and contacts.
struct FillBudget {
    std::size_t perConstraint;
    std::size_t base;

    [[nodiscard]] constexpr std::size_t of(std::size_t constraints) const {
        return perConstraint * constraints + base;
    }
};
/// Within this the factoring costs about as much as the rest of the direct solve.
inline constexpr FillBudget sparseFill{4, 100};
/// With the contacts that join it.
inline constexpr FillBudget pressedFill{5, 150};
/// For a rig that is strained or was asked to be exact.
inline constexpr FillBudget largestFill{24, 4000};
/// A welded cluster is factored once, and not in each substep. A 100 by 100 slab fits.
inline constexpr FillBudget clusterFill{400, 200'000};

/// No weld in a loop is softer against turning than this share of its levers' squares, which keeps
/// the factor well conditioned.
inline constexpr double minWeldTurnStiffness = 1e-3;

/// A support is half as long as a weld between two members, and so twice as stiff.
inline constexpr double supportStiffness = 2;
/// A contact this near, in metres, shares a cluster's weight. Those that would pull are lifted off,
/// in up to so many rounds.
inline constexpr float maxFootingGap = 2e-3F;
inline constexpr int maxFootingRounds = 6;
/// An open cluster that touches something closes up at this many metres or radians a second.
inline constexpr double maxTouchingClosingSpeed = 1;

/// A load strains a joint if iteration would let it open this far, in metres.
inline constexpr double strainingGap = 0.02;
/// So does a command that leaves it open by this many metres or radians.
inline constexpr float strainingOpening = 0.05F;
/// A light rig that meets a body this many times as heavy would tear before its load could tell.
inline constexpr float crushingMassRatio = 64;

/// Iteration sizes a contact's push by its two bodies alone. Where the mass to be moved is more
/// than this many times theirs, the contact would sink, and it joins the rig's direct solve.
inline constexpr float maxIteratedMassRatio = 32;
/// The same for a body on a rig that is tied to the world, which would rebound from it.
inline constexpr float maxIteratedMassRatioOnAnchored = 3;
/// And in an impact, where a body that is this much of its landing place's mass would rebound.
inline constexpr float maxIteratedImpactRatioOnAnchored = 0.2F;
/// Two bodies that close faster than this, in m/s, make an impact.
inline constexpr float impactSpeed = 0.5F;
/// Loose bodies under one this many times as heavy would rebound from an impact, and under the
/// second would sink by millimetres at rest. A group of up to this many is then solved directly.
inline constexpr float unevenMassRatio = 4;
inline constexpr float squeezingMassRatio = 12;
inline constexpr std::size_t maxSqueezedBodies = 16;
/// A rig's contact also joins if iteration would let it sink this far, in metres, under its last
/// impulse.
inline constexpr float maxIteratedDepth = 0.02F;
inline constexpr float maxIteratedDepthOnAnchored = 0.004F;
/// Each such contact brings changes of mode, and each of those a factoring. So a system takes only
/// this many, and one more for each so many joints.
inline constexpr std::size_t directContactBase = 12;
inline constexpr std::size_t jointsPerDirectContact = 4;

// Iteration.

/// Soft constraints ring if they are much faster than a quarter of the substep rate.
inline constexpr double jointHertzShare = 0.27;
inline constexpr double jointDampingRatio = 2;
/// Half of that between two bodies that both move, since piles are solved less exactly.
inline constexpr double anchoredContactHertzShare = 0.25;
inline constexpr double contactHertzShare = 0.125;
/// Heavily damped, so that overlaps open gently.
inline constexpr double contactDampingRatio = 10;
/// A pair is kept at least this many times as thick as the depth at which a contact bears a body's
/// weight, or a tiny shape would sink through a segment. Only few, long substeps come to that.
inline constexpr double minThicknessInSags = 4;
/// No thicker pair, in metres, is ever widened.
inline constexpr float maxWidenedThickness = 0.02F;
/// The fastest that overlapping bodies are pushed apart, in m/s.
inline constexpr float maxPushOutSpeed = 3;
/// The fastest that iteration closes a joint's gap, in metres or radians a second.
inline constexpr float maxJointBiasSpeed = 50;
/// On a body with more joints, each takes only a share of its step.
inline constexpr float maxUnrelaxedDegree = 4;
/// Its bias is cut by that share and by this, which keeps it under twice the rate of its give.
inline constexpr float relaxedBiasShare = 0.5F;
/// Sweeps that close the gaps of light rigs by position, once a tick.
inline constexpr int positionSweeps = 2;
/// They leave a smaller gap alone, in metres or radians, so that a rig at rest is not stirred.
inline constexpr float positionSlop = 1e-4F;
/// And close no more than this at a time, past which a row's gradient no longer holds.
inline constexpr float maxPositionStep = 0.1F;

/// Bounds the inertia that tension adds to a body, which must stay a normal float.
inline constexpr float maxGuardInertiaRatio = 1e6F;

// Impacts.

/// Each sweep passes a bounce along by at least one contact, and a substep takes this many.
inline constexpr int maxBounceSweeps = 16;
/// Two points that land within this distance of each other bounce together, and take these turns to
/// agree. One after the other, they would send a box that lands flat away spinning.
inline constexpr float simultaneousGap = 1e-3F;
inline constexpr int bounceTurns = 8;
/// In a direct solve, a point bounces this many substeps' travel ahead, to allow for gravity.
inline constexpr double bounceReach = 1.1;
/// A pair that slides past by less than this in a tick, in metres, is near enough to its plane.
inline constexpr float minLookAheadTravel = 0.005F;
inline constexpr float lookAheadTolerance = 2e-4F;
inline constexpr int maxLookAheadSteps = 5;
/// A step may always solve islands again this many times, and up to the second number while that
/// comes to few bodies in all.
inline constexpr int minRounds = 5;
inline constexpr int maxRounds = 32;
inline constexpr std::size_t maxResolvedBodies = 1000;
/// In the first few, a rig breaks only its joints that are within a share of the worst overload.
inline constexpr int worstFirstRounds = 3;
inline constexpr float simultaneousOverloadShare = 0.5F;
/// A joint that is less overloaded has passed on about what its limit allows.
inline constexpr float minCappedOverload = 1.25F;
/// In one round, so many of a rig's broken joints go on holding up to their limits. Each one keeps
/// the pieces in one system, so the rest of a shattered wall lets go at once.
inline constexpr std::size_t maxStandIns = 4;
/// An impact on an island with more bodies is not worth solving it again.
inline constexpr std::size_t maxResolvedIsland = 64;

// The direct solver's weights, as multiples of the system's whole mass.

/// A rigid row under that mass's full weight creeps by g h / 1e6, which the projection takes back.
inline constexpr double rigidWeight = 1e6;
/// Contacts stay soft, as under iteration, so that those of a tangle can contradict each other.
inline constexpr double contactWeight = 30;
inline constexpr double anchoredContactWeight = 200;
/// Friction starts from its last impulse, so it holds without creep at a low weight.
inline constexpr double frictionWeight = 10;
/// A contact's row starts from no more impulse than it would answer this speed with, in m/s.
inline constexpr double maxKeptContactSpeed = 0.2;
/// No weight passes this multiple of its row's own mass, which doubles could no longer resolve.
inline constexpr double maxWeightRatio = 1e11;
/// Past this depth a contact pushes no harder, so a knot does not load its joints without end.
inline constexpr double stiffContactDepth = 0.01;
/// A system of more bodies is relaxed once a tick even while its contacts open overlaps, since in a
/// tangle some always do.
inline constexpr std::size_t maxCloselyRelaxedBodies = 16;
/// A motor goes from nothing to its budget over no less than this speed, which keeps Newton's
/// method from stepping across the range in which it holds.
inline constexpr double minMotorSpeedRange = 1e-4;

// Its active set.

/// A system of this many bodies or more may leave a row in the wrong mode by this many metres or
/// radians a second, and its rows may take this share of its energy by holding past their bounds.
inline constexpr double largeSystemBodies = 32;
inline constexpr double maxModeErrorSpeed = 0.2;
inline constexpr double maxModeErrorEnergy = 3e-3;
/// A smaller system is allowed less, by the square of its size, down to this share.
inline constexpr double minLeniency = 1e-4;
/// The speed at which a stop is passed counts for this share, since the projection mends it.
inline constexpr double passedStopShare = 0.3;
/// A row that is out by less keeps its mode, and the factor.
inline constexpr double negligibleSpeed = 1e-9;
/// Full Newton steps change many modes at once and nearly always settle, but they can cycle. The
/// steps after them use a line search, which cannot.
inline constexpr int fullNewtonSteps = 5;
inline constexpr int maxNewtonSteps = 24;
inline constexpr int maxLineSearchSteps = 40;

// Its drifts (the speeds at which curvature opens a row) and stabilising inertia.

/// In metres or radians a second. Below it, a row curves by nanometres in a substep.
inline constexpr double slowSpeed = 0.05;
/// Drifts keep energy only along the path that the joints allow, so not past this gap.
inline constexpr double maxTrackedGap = 0.01;
/// Half the square of the angle through which a rod may swing in a substep and still have one.
inline constexpr double maxRodCurvature = 0.1;
/// The share of h^2 K that a body's inertia must reach, where K is the stiffness that tension
/// gives it. Stability alone needs a quarter; the rest is a margin for a rising tension.
inline constexpr double stableInertiaShare = 0.5;
/// A substep is solved again if its tension needs this many times the inertia that it was given,
/// or if its drifts did this share of the rig's energy in unearned work.
inline constexpr double maxInertiaShortfall = 2;
inline constexpr double maxUnearnedWork = 1e-3;
inline constexpr int maxSubstepAttempts = 4;
/// The last try with drifts may lose this share, as dropping them would lose more.
inline constexpr double maxLostWork = 0.05;
/// Past this share, another try would only take them further from the truth.
inline constexpr double divergentWork = 0.1;
/// A push from an iterated contact that changes no speed by this much waits for the next substep.
inline constexpr double minCorrectedSpeed = 0.01;

// Its projection, in metres or radians.

/// A smaller error waits for the tick's last substep, and one under the second is left for good.
inline constexpr double deferredError = 1e-4;
inline constexpr double negligibleError = 5e-7;
/// How far a stop may be passed before it is corrected.
inline constexpr double stopSlop = 1e-5;
/// A rigid row may keep this many seconds of its creep, as if it were elastic. Held to its exact
/// length, a straight chain would fall and be pulled back for ever, and never come to rest.
inline constexpr double keptCreepSeconds = 4;
inline constexpr double maxKeptCreep = 8e-6;
/// After a smaller correction the gradients are still good enough to go on with.
inline constexpr double maxLinearCorrection = 1e-3;
/// A rig that is far out, as after a teleport, closes up no faster than this in m/s, and turns no
/// farther than this in a substep.
inline constexpr double maxProjectionSpeed = 30;
inline constexpr double maxProjectionTurn = 0.2;
inline constexpr int maxProjections = 6;
inline constexpr int maxProjectionsAtWalls = 10;
inline constexpr int maxProjectionHalvings = 4;
/// A rig that is left this much further open around a stopped body stops as a whole instead.
inline constexpr double maxGapAtWalls = 1e-3;
/// A body that a wall has stopped counts as this many times the whole rig: far more than the other
/// bodies, and far less than a joint.
inline constexpr double stoppedMassRatio = 100;

}  // namespace pawl::tuning
