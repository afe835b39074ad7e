class_name PawlPlayer
extends PawlRecord
## A player and their input. Buttons and controls are numbered from 0 to 15.

enum Role { SPECTATOR, PLAYER, ADMIN }

var id: int
var name: String
var team: int
var role: Role
var present: bool
## A point, or a direction to normalize, as the client chose.
var aim: Vector2
var input_data: PackedByteArray

var _held: int
var _pressed: int
var _controls: Array


## True on exactly one tick for each press.
func pressed(button: int) -> bool:
	return _pressed & (1 << button) != 0


## Whether the button is down.
func held(button: int) -> bool:
	return _held & (1 << button) != 0


## From -1 to 1.
func control(channel: int) -> float:
	return _controls[channel]
