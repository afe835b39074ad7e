extends "suite.gd"
## Names, metadata, settings, ranges and the file.

const Fields := preload("res://addons/pawl/level/fields.gd")


func test_instanced_scenes() -> void:
	level.free()
	level = (load("res://fixtures/yard.tscn") as PackedScene).instantiate()
	await run_both(120)
	agree("Stack/Crate", 1)
	agree("Stack/Hanger", 1)
	equal([entity("Stack/Crate")["tag"], entity("Stack/Crate")["data"]], ["crate", {"health": 3}])
	equal(entity("Floor").has("data"), false, "whether the editor's notes are data")


func test_names_on_both_sides_of_64_bytes() -> void:
	var full := "é".repeat(32)
	var names: PackedStringArray = [full, full + "a", "b" + full + "a", "tab\tand \\ slash"]
	for name in names:
		add(StaticBody2D.new(), name)
	run_pawl()
	equal(Level.name_of(level, level.get_child(0)), names[0])
	equal([len(record["bodies"]), result.warnings.size()], [4, 3])
	for node in level.get_children():
		equal(Level.name_of(level, node) in record["bodies"], true, "whether Pawl has " + node.name)


func test_data_of_each_type() -> void:
	var node := add(Marker2D.new(), "Spawn", {"position": Vector2(10, 20)})
	var cycle: Array = []
	cycle.append(cycle)
	var values := {
		"pawl_tag": &"spawn",
		"large": 9007199254740993,
		"whole": 3.0,
		"third": 1.0 / 3,
		"text": 'a "b"\n' + "c".repeat(70),
		"aim": Vector2(1, 2),
		"tint": Color.RED,
		"loot": {"coins": [5, true]},
		"shape": circle(1),
		"nan": NAN,
		"cycle": cycle,
	}
	for key: String in values:
		node.set_meta(key, values[key])
	run_pawl()
	cycle.clear()
	var data: Dictionary = entity("Spawn")["data"]
	equal([entity("Spawn")["tag"], entity("Spawn")["position"]], ["spawn", [0.1, -0.2]])
	equal([data["aim.y"], data["tint"], data["loot.coins.2"]], [2, "#ff0000ff", true])
	equal(data["text"], 'a "b" ' + "c".repeat(58))
	for text: String in ['"large":9007199254740993', '"whole":3.0', '"third":0.3333333333333333']:
		check(text in result.json, "the scene has " + text)
	for key: String in ["text", "shape", "nan", "cycle"]:
		warns('Spawn: "' + key)


func test_data_on_both_sides_of_32_values() -> void:
	for count: int in [32, 33]:
		level.set_meta(&"list", range(count))
		run_pawl()
		equal([len(entity(".")["data"]), result.warnings.size()], [32, count - 32])


func test_a_list_that_holds_itself_many_times() -> void:
	var cycle: Array = []
	for index in 30:
		cycle.append(cycle)
	level.set_meta(&"cycle", cycle)
	run_pawl()
	cycle.clear()
	warns(".: values of data past")


func test_metadata_that_sets_motion_and_mass() -> void:
	var moving := {"metadata/pawl_velocity": Vector2(1, 2), "metadata/pawl_spin": 1}
	solid(AnimatableBody2D.new(), "Lift", box(9, 9), moving)
	solid(RigidBody2D.new(), "Ball", circle(5), {"inertia": 5000, "metadata/pawl_mass": 4})
	run_pawl(60)
	near(position_of("Lift"), Vector2(100, -200), 0.01, "the lift's position")
	equal([entity("Ball")["mass"], entity("Ball")["inertia"], result.warnings], [4, 2, []])
	solid(StaticBody2D.new(), "Wall", box(9, 9), moving)
	refuses("Wall: a static body")


func test_world_settings() -> void:
	var changed := {
		"physics/2d/default_gravity": 500.0,
		"physics/2d/default_gravity_vector": Vector2(1, -1),
		"physics/2d/default_linear_damp": 2.0,
		"physics/common/physics_ticks_per_second": 120,
	}
	var before := {}
	for setting: String in changed:
		before[setting] = ProjectSettings.get_setting(setting)
		ProjectSettings.set_setting(setting, changed[setting])
	level.set_meta(&"pawl_substeps", 8.0)
	solid(RigidBody2D.new(), "Ball", circle(5), {"linear_damp": 1})
	run_pawl()
	for setting: String in before:
		ProjectSettings.set_setting(setting, before[setting])
	equal([scene["gravity"], scene["tick_rate"], scene["substeps"]], [[5, 5], 120, 8])
	equal([entity("Ball")["linear_damping"], result.warnings], [3, []])


## Pawl itself is the judge: it takes each bound, and refuses what the export refuses.
func test_each_settable_field_at_its_bounds() -> void:
	var ball := solid(RigidBody2D.new(), "Ball", circle(5))
	var pool := solid(Area2D.new(), "Pool", circle(5))
	ground()
	var pin := add(PinJoint2D.new(), "Pin", {"node_a": ^"../Ground", "node_b": ^"../Ball"})
	var owners := {
		level: Fields.OF_WORLD,
		ball: Fields.OF_BODY,
		pool: Fields.OF_SHAPE,
		pin: Fields.OF_JOINT + Fields.OF_PIN,
	}
	for node: Node in owners:
		for field: String in owners[node]:
			for member: String in Fields.MEMBERS.get(field, [field]):
				_try_bounds(node, field, member)
			node.remove_meta("pawl_" + field)


func test_bad_metadata_and_numbers() -> void:
	var flaws := {
		"Ball: pawl_tag must be text": {"metadata/pawl_tag": 3},
		"Ball: pawl_mass must be a number": {"metadata/pawl_mass": "3"},
		"Ball: pawl_group must be a whole": {"metadata/pawl_group": 1.5},
		'Ball: pawl_character has no "sped"': {"metadata/pawl_character": {"sped": 1}},
		"Ball: only a body that moves": {"metadata/pawl_character": true, "freeze": true},
		"Ball: in Pawl's units, its velocity": {"linear_velocity": Vector2(2e6, 0)},
		"Ball: in Pawl's units, its gravity_scale": {"gravity_scale": NAN},
		"Ball: its transform is not finite": {"position": Vector2(INF, 0)},
	}
	for message: String in flaws:
		renew()
		var properties: Dictionary = flaws[message]
		solid(RigidBody2D.new(), "Ball", circle(5), properties)
		refuses(message)
	for scale: float in [0, -1, NAN, INF]:
		pixels_per_meter = scale
		refuses("pixels per meter must be")


func test_a_failed_export_leaves_the_last_file() -> void:
	var ball := solid(RigidBody2D.new(), "Ball", circle(5))
	run_pawl()
	var files := DirAccess.get_files_at("res://")
	ball.set_meta(&"pawl_mass", -1)
	equal(Level.save(level, 100, SCENE_FILE).errors.size(), 1, "the number of errors")
	equal(FileAccess.get_file_as_string(SCENE_FILE), result.json)
	ball.remove_meta(&"pawl_mass")
	check("cannot write" in Level.save(level, 100, "res://fixtures").errors[0], "a folder is kept")
	equal(DirAccess.get_files_at("res://"), files)


func _try_bounds(node: Node, field: String, member: String) -> void:
	if not Fields.RANGES.has(member):
		_put(node, field, member, true)
		run_pawl()
		return
	for side in 2:
		var bound: float = Fields.RANGES[member][side]
		var beyond := bound + (2 * side - 1) * maxf(1, ceilf(absf(bound) / 100))
		var inside := _put(node, field, member, bound)
		run_pawl()
		var accepted := result.json
		var outside := _put(node, field, member, beyond)
		refuses("%s: in Pawl's units, its %s" % [level.get_path_to(node), member])
		var file := FileAccess.open(SCENE_FILE, FileAccess.WRITE)
		file.store_string(accepted.replace(inside, outside))
		file.close()
		var path := ProjectSettings.globalize_path(SCENE_FILE)
		var status := OS.execute(pawl, ["run", path, "--ticks", "1"], [], true)
		equal(status, 2, "Pawl's status with " + outside)


## Returns the field as a scene spells it.
func _put(node: Node, field: String, member: String, value: Variant) -> String:
	if member in Fields.VECTORS:
		var number: float = value
		value = Vector2(number, 0)
	node.set_meta("pawl_" + field, value if field == member else {member: value})
	return '"%s":%s' % [member, JSON.stringify(Fields.converted(member, value), "", false, true)]
