extends RefCounted
## What every case has: a level to build, checks, and both engines to run the level in.

const Level := preload("res://addons/pawl/level/pawl_level.gd")
const SCENE_FILE := "res://scene.json"

var level := Node2D.new()
var pixels_per_meter := 100.0
var checks := 0
var failures: PackedStringArray = []
var tree: SceneTree
var pawl: String
## Of the last export.
var result: Level.Result
var scene: Dictionary
## What Pawl printed at the end of its last run.
var record: Dictionary


func start(scene_tree: SceneTree, program: String) -> void:
	tree = scene_tree
	pawl = program


func renew() -> void:
	level.free()
	level = Node2D.new()


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		failures.append(what)


func equal(actual: Variant, expected: Variant, what: String = "") -> void:
	# By way of JSON, which has one type of number.
	var a: Variant = JSON.parse_string(JSON.stringify(actual, "", true, true))
	var b: Variant = JSON.parse_string(JSON.stringify(expected, "", true, true))
	var same: bool = typeof(a) == typeof(b) and a == b
	check(same, "%s is %s, not %s" % [what, actual, expected])


func near(actual: Variant, expected: Variant, tolerance: float, what: String) -> void:
	var gap: Variant = actual - expected
	var size := 0.0
	if gap is Vector2:
		var vector: Vector2 = gap
		size = vector.length()
	else:
		size = abs(gap)
	check(size <= tolerance, "%s is %s, not %s" % [what, actual, expected])


func warns(start_of_line: String) -> void:
	_has_line(result.warnings, start_of_line)


func refuses(start_of_line: String) -> void:
	result = Level.to_scene(level, pixels_per_meter)
	_has_line(result.errors, start_of_line)
	equal(result.json, "", "the scene of a failed export")


func add(node: Node, name: String, properties: Dictionary = {}, parent: Node = null) -> Node:
	node.name = name
	for key: String in properties:
		if key not in node and not key.begins_with("metadata/"):
			failures.append("%s has no %s" % [name, key])
		node.set(key, properties[key])
	(parent if parent != null else level).add_child(node)
	return node


func solid(
	node: CollisionObject2D, name: String, shape: Shape2D, properties: Dictionary = {}
) -> CollisionObject2D:
	add(CollisionShape2D.new(), "Shape", {"shape": shape}, node)
	return add(node, name, properties)


func ground(properties: Dictionary = {}) -> CollisionObject2D:
	var placed := properties.merged({"position": Vector2(0, 220)})
	return solid(StaticBody2D.new(), "Ground", box(4000, 40), placed)


static func box(width: float, height: float) -> RectangleShape2D:
	var shape := RectangleShape2D.new()
	shape.size = Vector2(width, height)
	return shape


static func circle(radius: float) -> CircleShape2D:
	var shape := CircleShape2D.new()
	shape.radius = radius
	return shape


static func material(properties: Dictionary) -> Dictionary:
	var made := PhysicsMaterial.new()
	for key: String in properties:
		made.set(key, properties[key])
	return {"physics_material_override": made}


## Exports the level, and has Pawl load and step it.
func run_pawl(ticks: int = 1, options: PackedStringArray = []) -> void:
	result = Level.save(level, pixels_per_meter, SCENE_FILE)
	equal(result.errors, [], "the errors")
	scene = JSON.parse_string(result.json)
	var file := ProjectSettings.globalize_path(SCENE_FILE)
	var output: Array[String] = []
	var arguments := PackedStringArray(["run", file, "--json", "--ticks", str(ticks)]) + options
	var status := OS.execute(pawl, arguments, output, true)
	check(status == 0, "pawl failed: " + output[0].left(400))
	record = JSON.parse_string(output[0]) if status == 0 else {}


func run_godot(ticks: int) -> void:
	tree.root.add_child(level)
	for tick in ticks:
		await tree.physics_frame


func run_both(ticks: int) -> void:
	run_pawl(ticks)
	await run_godot(ticks)


## Checks that a body is at the same place in both engines.
func agree(path: String, pixels: float, radians: float = 0.03) -> void:
	var node := level.get_node(path) as Node2D
	near(position_of(path), node.global_position, pixels, "the position of " + path)
	var angle: float = record["bodies"][path]["angle"]
	near(angle_difference(-angle, node.global_rotation), 0, radians, "the turn of " + path)


func position_of(path: String) -> Vector2:
	return to_pixels(record["bodies"][path]["position"])


func to_pixels(meters: Variant) -> Vector2:
	var x: float = meters[0]
	var y: float = meters[1]
	return Vector2(x * pixels_per_meter, -y * pixels_per_meter)


## A body or a joint of the last export.
func entity(name: String) -> Dictionary:
	for fields: Dictionary in scene["bodies"] + scene["joints"]:
		if fields.get("name") == name:
			return fields
	return {}


func _has_line(lines: PackedStringArray, start_of_line: String) -> void:
	var found := false
	for line in lines:
		found = found or line.begins_with(start_of_line)
	check(found, 'nothing starts with "%s" in %s' % [start_of_line, lines])
