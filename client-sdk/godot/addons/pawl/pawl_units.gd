class_name PawlUnits
extends RefCounted
## Converts between Godot's units and those of raw commands.
##
## The add-on's nodes, records and [PawlCommand] use pixels, with y down and clockwise angles. A raw
## command [Dictionary] uses metres, with y up and counter-clockwise angles: negate an angle.

## The project setting [code]pawl/pixels_per_meter[/code], as it was when the game started.
static var pixels_per_meter: float = ProjectSettings.get_setting("pawl/pixels_per_meter", 100.0)


## A point, velocity, impulse or force, for a raw command.
static func to_meters(pixels: Vector2) -> Vector2:
	return Vector2(pixels.x, -pixels.y) / pixels_per_meter


## The reverse of [method to_meters].
static func to_pixels(meters: Vector2) -> Vector2:
	return Vector2(meters.x, -meters.y) * pixels_per_meter


## A length or a speed, for a raw command.
static func length_to_meters(pixels: float) -> float:
	return pixels / pixels_per_meter


## A torque or an inertia, for a raw command. Negate a torque as well.
static func area_to_meters(square_pixels: float) -> float:
	return square_pixels / (pixels_per_meter * pixels_per_meter)
