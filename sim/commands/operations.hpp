// An `apply` for each operation. Its numbers are in range by then. It checks the rest before it
// changes anything, and refuses by throwing Error.
#pragma once

#include "world/joints.hpp"

namespace pawl {

/// The command in hand.
struct Request {
    Simulation& sim;
    PlayerId player;
    Outcome& outcome;
};

/// The id that a new entity will have: `wanted`, or else the sender's next. Throws Error.
Id chooseId(const Request& request, Id wanted);
/// Uses the id up, once nothing more can fail.
void claimId(const Request& request, Id id);
/// Who is to own a new entity: `wanted`, or else the sender. Throws Error.
PlayerId chooseOwner(const Request& request, Optional<PlayerId> wanted);
/// Throws a limit error if `more` of them would pass `limit`.
void checkRoom(std::uint64_t present, std::uint64_t more, std::uint64_t limit,
               std::string_view what);
/// The pieces of some shapes, numbered from `firstNumber`, if the world has room for them.
std::vector<Collider> collidersFor(const Request& request, std::span<const ShapeDef> shapes,
                                   std::uint32_t firstNumber);

void apply(const Request& request, const BodyDef& def);
void apply(const Request& request, const DestroyBody& op);
void apply(const Request& request, const SetBody& op);
void apply(const Request& request, const AddShape& op);
void apply(const Request& request, const RemoveShape& op);
void apply(const Request& request, const SetTiles& op);

void apply(const Request& request, const ApplyImpulse& op);
void apply(const Request& request, const ApplyAngularImpulse& op);
void apply(const Request& request, const ApplyForce& op);
void apply(const Request& request, const ApplyTorque& op);
void apply(const Request& request, const DropThrough& op);
void apply(const Request& request, const Explode& op);

/// The joint that it would make, with no id or owner. Throws Error.
JointDraft draftOf(const Simulation& sim, const JointDef& def);
void apply(const Request& request, const JointDef& def);
void apply(const Request& request, const DestroyJoint& op);
void apply(const Request& request, const SetJoint& op);

void apply(const Request& request, const PartDef& def);
void apply(const Request& request, const DestroyPart& op);
void apply(const Request& request, const PressSwitch& op);
void apply(const Request& request, const LinkDef& def);
void apply(const Request& request, const DestroyLink& op);

void apply(const Request& request, const SetWorld& op);
void apply(const Request& request, const SetBuildRules& op);

void apply(const Request& request, const Join& op);
void apply(const Request& request, const Leave& op);
void apply(const Request& request, const SetControl& op);
void apply(const Request& request, const SetInput& op);
void apply(const Request& request, const BindControl& op);
void apply(const Request& request, const PostGameMessage& op);
void apply(const Request& request, const SetValue& op);
void apply(const Request& request, const RaiseSignal& op);
void apply(const Request& request, const MoveCharacter& op);

/// The exception: it may fail half way, and needs a savepoint.
void apply(const Request& request, const PlaceBlueprint& op);
void apply(const Request& request, const TransferAssembly& op);
void apply(const Request& request, const DestroyAssembly& op);

/// Validates any operation, checks that its sender may, and applies it.
void applyOperation(const Request& request, const Operation& operation);
/// Applies each whole or not at all, and records its outcome.
void applyCommands(Simulation& sim, std::span<const Command> commands);

}  // namespace pawl
