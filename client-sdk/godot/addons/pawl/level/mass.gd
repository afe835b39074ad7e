@tool
extends RefCounted
## A rigid body's centre of mass and inertia, in pixels, by Godot's estimate: a shape weighs as
## its bounding box does, and has its mass at its own origin. Pawl's exact figures would make a
## level that was tuned in Godot tip and roll another way.

const Collider := preload("collider.gd")

var center := Vector2.ZERO
var inertia := 0.0


## [param to_body] goes from the node's frame to the body's.
func _init(rigid: RigidBody2D, colliders: Array[Collider], to_body: Transform2D) -> void:
	var total := 0.0
	var first_moment := Vector2.ZERO
	for collider in colliders:
		for shape in collider.shapes:
			total += _weight(collider, shape)
			first_moment += _weight(collider, shape) * (to_body * collider.transform.origin)
	if rigid.center_of_mass_mode == RigidBody2D.CENTER_OF_MASS_MODE_CUSTOM:
		center = to_body * rigid.center_of_mass
	elif total > 0:
		center = first_moment / total

	inertia = rigid.inertia
	if inertia > 0 or total == 0:
		return
	for collider in colliders:
		var placed := to_body * collider.transform
		for shape in collider.shapes:
			var spread := _gyration_squared(shape, placed.get_scale())
			var share := rigid.mass * _weight(collider, shape) / total
			inertia += share * (spread + placed.origin.distance_squared_to(center))


static func _weight(collider: Collider, shape: Shape2D) -> float:
	# The margin gives a level or upright segment some weight.
	return (collider.in_level() * shape.get_rect()).grow(0.001).get_area()


static func _gyration_squared(shape: Shape2D, scale: Vector2) -> float:
	var diagonal_squared := (shape.get_rect().size * scale).length_squared()
	return diagonal_squared / (16 if shape is CircleShape2D else 12)
