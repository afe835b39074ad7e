@tool
extends RefCounted
## Cuts a convex outline into polygons that Pawl accepts. All is in pixels.

const Units := preload("units.gd")
const MAX_CORNERS := 8


## Pawl rounds corners to 32 bits, so how thin a polygon may be depends on [param reach], the
## farthest from its body's origin that it is ever moved. Gives nothing for a sliver.
static func split(
	points: PackedVector2Array, units: Units, reach: float
) -> Array[PackedVector2Array]:
	var farthest := 0.0
	for point in points:
		farthest = maxf(farthest, point.length())
	var least_bulge := 2e-5 * units.pixels_per_meter + 1e-6 * (reach + farthest)
	var least_edge := units.smallest_pixels() + 4e-7 * (reach + farthest)
	var corners := _corners(hull(points), least_edge, least_bulge)
	var polygons: Array[PackedVector2Array] = []
	for first in range(1, corners.size() - 1, MAX_CORNERS - 2):
		var fan := corners.slice(0, 1) + corners.slice(first, first + MAX_CORNERS - 1)
		fan = _corners(fan, least_edge, least_bulge)
		if not fan.is_empty():
			polygons.append(fan)
	return polygons


static func hull(points: PackedVector2Array) -> PackedVector2Array:
	# Godot repeats the first point at the end.
	return Geometry2D.convex_hull(points).slice(0, -1) if points.size() >= 3 else points


static func area(outline: PackedVector2Array) -> float:
	var doubled := 0.0
	for index in range(2, outline.size()):
		doubled += (outline[index - 1] - outline[0]).cross(outline[index] - outline[0])
	return absf(doubled) / 2


static func _corners(
	outline: PackedVector2Array, least_edge: float, least_bulge: float
) -> PackedVector2Array:
	var kept := outline.duplicate()
	var index := 0
	var sound := 0
	while kept.size() >= 3 and sound < kept.size():
		index %= kept.size()
		var edge := kept[index] - kept[index - 1]
		var chord := kept[(index + 1) % kept.size()] - kept[index - 1]
		if edge.length() < least_edge or edge.cross(chord) <= least_bulge * chord.length():
			kept.remove_at(index)
			sound = 0
		else:
			index += 1
			sound += 1
	return kept if kept.size() >= 3 else PackedVector2Array()
