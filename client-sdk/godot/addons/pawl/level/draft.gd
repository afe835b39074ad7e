@tool
extends RefCounted
## The scene that is being made, and what all parts of an export share.

const Body := preload("body.gd")
const Fields := preload("fields.gd")
const Filters := preload("filters.gd")
const Metadata := preload("metadata.gd")
const Report := preload("report.gd")
const Surfaces := preload("surfaces.gd")
const Text := preload("text.gd")
const Units := preload("units.gd")

const MAX_SHAPES := 16_384
const MAX_TILE_MAPS := 256
const MAX_CHUNKS := 32_768

var report := Report.new()
var filters := Filters.new(report)
var surfaces := Surfaces.new(report)
var units: Units
var bodies: Array[Body] = []
var body_of: Dictionary[Node, Body] = {}
var joints: Array[Dictionary] = []
var _paths: Dictionary[String, bool] = {}
var _tile_maps := 0
var _chunks := 0


func _init(pixels_per_meter: float) -> void:
	units = Units.new(pixels_per_meter)


func metadata(path: String, node: Node) -> Metadata:
	return Metadata.new(report, path, Metadata.of_node(node))


func name_for(path: String) -> String:
	var name := Text.name_for(path)
	if name != path:
		report.warn(path, 'a name has at most 64 printable bytes, so it is called "%s"' % name)
	return name


func add_body(path: String, type: String, origin: Vector2, rotation: float) -> Body:
	if _paths.has(path):
		report.fail(path, "a node and a scene tile both have this path")
	_paths[path] = true
	var body := Body.new()
	body.path = path
	body.frame = Transform2D(rotation, origin)
	body.fields = {"name": name_for(path), "type": type, "position": units.vector(origin)}
	if rotation != 0:
		body.fields["angle"] = units.angle(rotation)
	bodies.append(body)
	return body


func count_tile_map(path: String, size: Vector2i) -> void:
	_tile_maps += 1
	_chunks += ceili(size.x / 16.0) * ceili(size.y / 16.0)
	if _tile_maps > MAX_TILE_MAPS or _chunks > MAX_CHUNKS:
		var limits := [MAX_TILE_MAPS, MAX_CHUNKS]
		report.fail(path, "a world has at most %d tile maps, with %d chunks of 16 by 16" % limits)


## Settles what depends on the whole level, and checks that Pawl will take each body.
func finish() -> void:
	filters.resolve()
	surfaces.compare()
	for body in bodies:
		if body.shapes.size() > MAX_SHAPES:
			var counts := [body.shapes.size(), MAX_SHAPES]
			report.fail(body.path, "it makes %d shapes, and a body has at most %d" % counts)
		if not body.shapes.is_empty():
			body.fields["shapes"] = body.shapes
		Fields.check(report, body.path, body.fields)
		for shape in body.shapes:
			Fields.check(report, body.path, shape)


func body_fields() -> Array[Dictionary]:
	var all: Array[Dictionary] = []
	for body in bodies:
		all.append(body.fields)
	return all
