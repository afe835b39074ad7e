class_name PawlEvent
extends PawlRecord
## Something that happened in a step. The properties that its type does not use are zero.

enum Type {
	JOINT_BREAK,
	BELT_BREAK,
	CONTACT_BEGIN,
	CONTACT_END,
	SENSOR_BEGIN,
	SENSOR_END,
	HIT,
	SWITCH_ON,
	SWITCH_OFF,
	PLAYER_JOIN,
	PLAYER_LEAVE,
	BODY_DISABLED,
	SPAWN,
	SIGNAL,
	JUMP,
	LAND,
}
## A predicted event comes once more, as confirmed or as cancelled.
enum Certainty { PREDICTED, CONFIRMED, CANCELLED }

var type: Type
var certainty: Certainty
## The same for a predicted event and for its confirmation or cancellation. 0 if never predicted.
var prediction: int
## The tick that its step produced.
var tick: int
## The joint, link, part or body that it is about.
var subject: int
## One of two bodies that met: the sensor, or a character's ground.
var body_a: int
var body_b: int
var shape_a: int
var shape_b: int
var point: Vector2
## A unit vector.
var normal: Vector2
## What broke a joint, as a magnitude.
var force: float
var torque: float
## Of a hit, a jump or a landing.
var speed: float
var player: int
## Why a body was disabled.
var cause: String
## A signal's. In a [PawlClient]'s signals, a broken joint's too.
var name: String
## In a [PawlClient]'s signals, a broken joint's.
var tag: String
## A signal's, which is not converted.
var value: float


## True exactly once for each event, at the first news of it: the time to play its sound.
func is_new() -> bool:
	return certainty == Certainty.PREDICTED or prediction == 0
