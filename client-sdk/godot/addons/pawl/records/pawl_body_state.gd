class_name PawlBodyState
extends PawlRecord
## A body at one tick. To draw it, use a [PawlBody2D], which moves between ticks too.

enum Type { DYNAMIC, STATIC, KINEMATIC }

var type: Type
## A player, or 0 for the host.
var owner: int
var position: Vector2
## It never wraps.
var rotation: float
var linear_velocity: Vector2
var angular_velocity: float
## In kilograms.
var mass: float
## In kilograms times square pixels.
var inertia: float
var awake: bool
var enabled: bool
## The share of its area that is in a fluid.
var submerged: float
