class_name PawlJointState
extends PawlRecord
## A joint at one tick.

enum Type {
	DISTANCE,
	REVOLUTE,
	PRISMATIC,
	WELD,
	WHEEL,
	MOTOR,
	MOUSE,
	FILTER,
	GEAR,
	PULLEY,
	RATCHET,
	LINE,
}

var type: Type
var owner: int
## 0 for the fixed world.
var body_a: int
var body_b: int
## Each anchor is in its body's frame.
var anchor_a: Vector2
var anchor_b: Vector2
## The magnitude of its load.
var force: float
var torque: float
