@tool
extends RefCounted
## Turns one Shape2D into the geometry of Pawl's shapes.

const Convex := preload("convex.gd")
const Report := preload("report.gd")
const Units := preload("units.gd")

const CORNERS_OF_ELLIPSE := 32
const MAX_CHAIN_VERTICES := 100_000
## The box that stands in for a world boundary, in metres.
const BOUNDARY_LENGTH := 2000.0
const BOUNDARY_DEPTH := 100.0

var _report: Report
var _units: Units
var _path: String
## From the shape's pixels to its body's.
var _transform: Transform2D


func _init(report: Report, units: Units, path: String, transform: Transform2D) -> void:
	_report = report
	_units = units
	_path = path
	_transform = transform


func of_shape(shape: Shape2D) -> Array[Dictionary]:
	var made: Array[Dictionary] = []
	if shape is RectangleShape2D:
		made = _rectangle((shape as RectangleShape2D).size / 2)
	elif shape is CircleShape2D:
		made = _rounded((shape as CircleShape2D).radius, 0)
	elif shape is CapsuleShape2D:
		var capsule := shape as CapsuleShape2D
		made = _rounded(capsule.radius, capsule.height / 2 - capsule.radius)
	elif shape is ConvexPolygonShape2D:
		made = _convex((shape as ConvexPolygonShape2D).points)
	elif shape is ConcavePolygonShape2D:
		made = _lines((shape as ConcavePolygonShape2D).segments)
	elif shape is SegmentShape2D:
		var segment := shape as SegmentShape2D
		made = _lines([segment.a, segment.b])
	elif shape is SeparationRayShape2D:
		_report.warn(_path, "a separation ray becomes a segment, which walls stop too")
		made = _lines([Vector2.ZERO, Vector2(0, (shape as SeparationRayShape2D).length)])
	elif shape is WorldBoundaryShape2D:
		made = _boundary(shape as WorldBoundaryShape2D)
	else:
		_report.fail(_path, "Pawl has nothing like a %s" % shape.get_class())
		return made
	if made.is_empty():
		_report.warn(_path, "a shape or a part of one is under 0.5 mm across, and is left out")
	return made


## [param reach] is as for [method Convex.split].
func of_convex(points: PackedVector2Array, reach: float = 0) -> Array[Dictionary]:
	var made: Array[Dictionary] = []
	for corners in Convex.split(_transform * points, _units, reach):
		made.append({"type": "polygon", "vertices": _units.vectors(corners)})
	return made


func _convex(points: PackedVector2Array) -> Array[Dictionary]:
	if Convex.area(Convex.hull(points)) > 1.001 * Convex.area(points) + 0.001:
		_report.warn(_path, "its points are not convex, so their hull is used")
	return of_convex(points)


func _rectangle(half: Vector2) -> Array[Dictionary]:
	var scaled := half * _transform.get_scale().abs()
	var thinnest := _units.smallest_pixels() + 1e-6 * (_transform.origin.length() + scaled.length())
	if not _keeps_right_angles() or 2 * minf(scaled.x, scaled.y) < thinnest:
		return of_convex([-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)])
	return [_box(_transform.origin, scaled, _transform.get_rotation())]


func _box(center: Vector2, half: Vector2, rotation: float) -> Dictionary:
	var box := {"type": "box", "half_extents": [_units.length(half.x), _units.length(half.y)]}
	if center != Vector2.ZERO:
		box["center"] = _units.vector(center)
	if rotation != 0:
		box["angle"] = _units.angle(rotation)
	return box


## A circle, or a capsule whose centres are [param half_spine] above and below its middle.
func _rounded(radius: float, half_spine: float) -> Array[Dictionary]:
	var scale := _transform.get_scale().abs()
	if not _keeps_right_angles() or absf(scale.x - scale.y) > 1e-4 * scale.x:
		_report.warn(_path, "it is round and scaled unevenly, so it becomes polygons")
		var points: PackedVector2Array = []
		for corner in CORNERS_OF_ELLIPSE:
			var outward := Vector2.from_angle(TAU * (corner + 0.5) / CORNERS_OF_ELLIPSE)
			points.append(outward * radius + Vector2(0, signf(outward.y) * half_spine))
		return of_convex(points)
	if radius * scale.x < _units.smallest_pixels():
		return []
	var a := _transform * Vector2(0, half_spine)
	var b := _transform * Vector2(0, -half_spine)
	var meters := _units.length(radius * scale.x)
	if _coincide(a, b):
		return [{"type": "circle", "radius": meters, "center": _units.vector(_transform.origin)}]
	return [{"type": "capsule", "radius": meters, "a": _units.vector(a), "b": _units.vector(b)}]


## Segments that follow each other become a chain, on whose seams nothing catches.
func _lines(ends: PackedVector2Array) -> Array[Dictionary]:
	var placed := _transform * ends
	var paths: Array[PackedVector2Array] = []
	for index in range(0, placed.size() - 1, 2):
		var start := placed[index]
		var is_full := not paths.is_empty() and paths[-1].size() == MAX_CHAIN_VERTICES
		if paths.is_empty() or is_full or not _coincide(paths[-1][-1], start):
			paths.append(PackedVector2Array([start]))
		if not _coincide(paths[-1][-1], placed[index + 1]):
			paths[-1].append(placed[index + 1])
	var made: Array[Dictionary] = []
	for path in paths:
		var closed := false
		while path.size() > 2 and _coincide(path[0], path[-1]):
			path.remove_at(path.size() - 1)
			closed = true
		var points := _units.vectors(path)
		if path.size() == 2:
			made.append({"type": "segment", "a": points[0], "b": points[1]})
		elif path.size() > 2:
			made.append({"type": "chain", "vertices": points, "loop": closed, "two_sided": true})
	return made


func _boundary(boundary: WorldBoundaryShape2D) -> Array[Dictionary]:
	var along := _transform.basis_xform(boundary.normal.orthogonal()).normalized()
	var inward := along.orthogonal()
	if inward.dot(_transform.basis_xform(boundary.normal)) > 0:
		inward = -inward
	if along == Vector2.ZERO:
		return []
	var size := [BOUNDARY_LENGTH, BOUNDARY_DEPTH]
	_report.warn(_path, "a world boundary becomes a box, %d m long and %d m deep" % size)
	var half := Vector2(BOUNDARY_LENGTH, BOUNDARY_DEPTH) * _units.pixels_per_meter / 2
	var surface := _transform * (boundary.normal * boundary.distance)
	var rotation := wrapf(along.angle(), -PI / 2, PI / 2)
	return [_box(surface + inward * half.y, half, 0.0 if absf(rotation) < 1e-6 else rotation)]


func _keeps_right_angles() -> bool:
	return absf(_transform.x.normalized().dot(_transform.y.normalized())) < 1e-5


func _coincide(a: Vector2, b: Vector2) -> bool:
	return a.distance_to(b) < _units.smallest_pixels() + 4e-7 * a.length()
