class_name PawlContact
extends PawlRecord
## Two shapes that touched in the last step, as one of their bodies sees them.

## The other body.
var other: int
var shape: int
var other_shape: int
var point: Vector2
## A unit vector, pointing at this body.
var normal: Vector2
## Negative for an overlap.
var separation: float
## The push along the normal, over a step.
var impulse: float
var sensor: bool
