class_name PawlCharacterState
extends PawlRecord
## A character, as the last step left it.

var grounded: bool
var seated: bool
## From -1 to 1.
var move: float
## Since it was last grounded.
var air_ticks: int
## The body that it stands on, or last stood on.
var ground: int
var normal: Vector2
var ground_velocity: Vector2
