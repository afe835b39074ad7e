@tool
extends RefCounted
## From pixels with y down to metres with y up. Metres are never put in a Vector2, which would
## round them to 32 bits.

## Pawl's shortest edge and smallest radius in metres, and a margin for rounding.
const SMALLEST_SIZE := 0.00051

var pixels_per_meter: float


func _init(scale: float) -> void:
	pixels_per_meter = scale


func length(pixels: float) -> float:
	return pixels / pixels_per_meter


func vector(pixels: Vector2) -> Array[float]:
	# A difference, since a negation would give -0.
	return [(0.0 + pixels.x) / pixels_per_meter, (0.0 - pixels.y) / pixels_per_meter]


func vectors(points: PackedVector2Array) -> Array[Array]:
	var converted: Array[Array] = []
	for point in points:
		converted.append(vector(point))
	return converted


func angle(clockwise: float) -> float:
	return 0.0 - clockwise


func inertia(kilogram_pixels_squared: float) -> float:
	return length(length(kilogram_pixels_squared))


func smallest_pixels() -> float:
	return SMALLEST_SIZE * pixels_per_meter
