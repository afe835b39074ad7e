extends "suite.gd"
## How bodies and areas move and rest, against Godot's own physics.

const WALKS := "metadata/pawl_character"


func test_flight_with_damping_and_gravity_scale() -> void:
	var thrown := {"linear_velocity": Vector2(200, -300), "angular_velocity": 3, "rotation": 0.5}
	var variants: Array[Dictionary] = [
		{},
		{"gravity_scale": -0.5},
		{"linear_damp": 1, "angular_damp": 0.5},
		{"linear_damp_mode": 1, "angular_damp_mode": 1},
		{"lock_rotation": true, "angular_velocity": 0},
		{"freeze": true},
		{"freeze": true, "freeze_mode": RigidBody2D.FREEZE_MODE_KINEMATIC},
		{"process_mode": Node.PROCESS_MODE_DISABLED},
		{"center_of_mass_mode": 1, "center_of_mass": Vector2(30, 10)},
	]
	for index in variants.size():
		var properties := variants[index].merged(thrown)
		properties["position"] = Vector2(index * 900, 0)
		solid(RigidBody2D.new(), "B%d" % index, box(40, 20), properties)
	await run_both(60)
	for index in variants.size():
		agree("B%d" % index, 8)
	equal([entity("B5")["type"], entity("B6")["type"]], ["static", "kinematic"])


func test_generated_bodies_have_the_mass_that_godot_gives_them() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 7
	for index in 30:
		var properties := {"mass": random.randf_range(0.1, 50), "position": Vector2(index * 900, 0)}
		var body := add(RigidBody2D.new(), "B%d" % index, properties)
		for part in 1 + index % 3:
			var size := random.randf_range(30, 60)
			var hull := ConvexPolygonShape2D.new()
			hull.points = [Vector2(0, 0), Vector2(size, 0), Vector2(20, 50)]
			var capsule := CapsuleShape2D.new()
			capsule.radius = size / 3
			capsule.height = size
			var placed := {
				"shape": [box(size, 40), circle(size / 2), hull, capsule][random.randi() % 4],
				"position": Vector2(random.randf_range(-50, 50), random.randf_range(-50, 50)),
				"rotation": random.randf() * TAU,
			}
			add(CollisionShape2D.new(), "S%d" % part, placed, body)
	await run_both(2)
	for body: RigidBody2D in level.get_children():
		var state := PhysicsServer2D.body_get_direct_state(body.get_rid())
		var fields := entity(body.name)
		near(to_pixels(fields["center_of_mass"]), state.center_of_mass_local, 1, "the centre")
		near(fields["inertia"] * 1e4 * state.inverse_inertia, 1, 0.03, "the ratio of inertias")
		near(fields["mass"] * state.inverse_mass, 1, 1e-6, "the ratio of masses")


func test_friction_bounce_and_conveyors() -> void:
	ground(material({"friction": 0.5}))
	for friction: float in [0.2, 0.9]:
		var sliding := material({"friction": friction})
		sliding["position"] = Vector2(friction * 1000, 190)
		sliding["linear_velocity"] = Vector2(300, 0)
		solid(RigidBody2D.new(), "Puck%d" % (friction * 10), box(60, 20), sliding)
	var dropped := material({"bounce": 0.8}).merged({"position": Vector2(-300, -500)})
	solid(RigidBody2D.new(), "Ball", circle(20), dropped)
	for turns: int in [0, 1, 2]:
		var spot := Vector2(-3000 - 1000 * turns, 0)
		var belt := {"position": spot, "rotation": turns * PI / 2}
		belt["constant_linear_velocity"] = Vector2(80, 0)
		solid(StaticBody2D.new(), "Belt%d" % turns, box(600, 600), belt)
		solid(RigidBody2D.new(), "Box%d" % turns, box(40, 20), {"position": spot - Vector2(0, 310)})
	await run_both(120)
	for name: String in ["Puck2", "Puck9", "Box0", "Box1", "Box2"]:
		agree(name, 5)
	agree("Ball", 30)
	check(position_of("Ball").y < -100, "the ball bounces")
	equal(result.warnings, [])


func test_a_roller_turns_what_rests_on_it() -> void:
	solid(StaticBody2D.new(), "Roller", circle(2000), {"constant_angular_velocity": 0.03})
	solid(RigidBody2D.new(), "Box", box(40, 20), {"position": Vector2(0, -2010)})
	await run_both(90)
	agree("Box", 5)
	check(position_of("Box").x > 60, "the box is carried")


func test_one_way_platforms_face_as_in_godot() -> void:
	var turns: Array[Array] = [
		[0, Vector2(1, 1), 0],
		[0, Vector2(-1, 1), 0],
		[0, Vector2(1, -1), 0],
		[PI, Vector2(1, 1), PI],
		[0, Vector2(1, 1), PI],
	]
	for index in 2 * turns.size():
		var turn := turns[index % turns.size()]
		var spot := Vector2(index * 500, 0)
		var platform := StaticBody2D.new() if index < turns.size() else AnimatableBody2D.new()
		add(platform, "P%d" % index, {"position": spot, "rotation": turn[0], "scale": turn[1]})
		var shape := {"shape": box(200, 20), "one_way_collision": true, "rotation": turn[2]}
		add(CollisionShape2D.new(), "Shape", shape, platform)
		solid(RigidBody2D.new(), "B%d" % index, box(20, 20), {"position": spot - Vector2(0, 60)})
	await run_both(50)
	for index in 2 * turns.size():
		agree("B%d" % index, 7)
		equal(position_of("B%d" % index).y < 0, index % 5 in [0, 1, 3], "B%d being held" % index)


func test_generated_layers_and_masks_choose_the_pairs_that_godot_does() -> void:
	var random := RandomNumberGenerator.new()
	var met := 0
	for number in 8:
		renew()
		random.seed = number
		for index in 30:
			var type: StringName = [&"RigidBody2D", &"Area2D", &"StaticBody2D"][index % 3]
			var other: CollisionObject2D = ClassDB.instantiate(type)
			var mover := RigidBody2D.new()
			mover.contact_monitor = true
			mover.max_contacts_reported = 1
			solid(other, "Other%d" % index, circle(20), {"position": Vector2(index * 500, 0)})
			solid(mover, "Mover%d" % index, circle(20), {"position": Vector2(index * 500 + 30, 0)})
			for object: CollisionObject2D in [other, mover]:
				object.collision_layer = [0, 1, 2, 3, 4, 1 << 31][random.randi() % 6]
				object.collision_mask = [0, 1, 2, 5, 1 << 31, 0xffff_ffff][random.randi() % 6]
		await run_both(5)
		var touched := {}
		for event: Dictionary in record["events"]:
			touched[event["body_a"]] = true
			touched[event["body_b"]] = true
		for index in 30:
			var other := level.get_node("Other%d" % index) as CollisionObject2D
			var mover := level.get_node("Mover%d" % index) as RigidBody2D
			var meets := mover.position.x - other.position.x > 31
			if other is Area2D:
				meets = (other as Area2D).overlaps_body(mover)
			met += int(meets)
			equal(touched.has(str(mover.name)), meets, "whether pair %d/%d meets" % [number, index])
	check(met > 60 and met < 180, "%d of 240 pairs meet" % met)


func test_a_level_that_leaves_no_spare_layer() -> void:
	var wall := solid(StaticBody2D.new(), "Wall", circle(5), {"collision_layer": 0x7fff_ffff})
	solid(RigidBody2D.new(), "Ghost", circle(5), {"collision_layer": 0})
	run_pawl()
	wall.collision_layer = 0xffff_ffff
	refuses("Ghost: its mask needs a layer")


func test_areas_with_gravity() -> void:
	var variants: Array[Dictionary] = [
		{"gravity_space_override": Area2D.SPACE_OVERRIDE_COMBINE},
		{"gravity_space_override": Area2D.SPACE_OVERRIDE_COMBINE_REPLACE},
		{"gravity_space_override": Area2D.SPACE_OVERRIDE_REPLACE_COMBINE},
		{"gravity_space_override": Area2D.SPACE_OVERRIDE_DISABLED},
		{"monitoring": false},
		{"collision_mask": 2},
		{"gravity_point": true, "gravity_point_center": Vector2(600, 0)},
		{
			"gravity_point": true,
			"gravity_point_center": Vector2(600, 0),
			"gravity_point_unit_distance": 400,
		},
	]
	for index in variants.size():
		var spot := {"position": Vector2(index * 3000, 0)}
		var pull := {"gravity_direction": Vector2(1, -1), "gravity": 400, "rotation": 1}
		pull["gravity_space_override"] = Area2D.SPACE_OVERRIDE_REPLACE
		pull.merge(variants[index].merged(spot), true)
		solid(Area2D.new(), "A%d" % index, circle(1000), pull)
		solid(RigidBody2D.new(), "B%d" % index, circle(10), spot)
	await run_both(45)
	for index in variants.size():
		# Godot's areas act from the second tick, so it has had one tick of another gravity.
		var velocity := to_pixels(record["bodies"]["B%d" % index]["velocity"])
		var body := level.get_node("B%d" % index) as RigidBody2D
		near(velocity, body.linear_velocity, 24, "the velocity of B%d" % index)


func test_a_raft_floats_in_a_fluid() -> void:
	solid(Area2D.new(), "Pool", box(2000, 600), {"metadata/pawl_fluid": {"density": 20}})
	solid(RigidBody2D.new(), "Raft", box(200, 40), {"mass": 8, "position": Vector2(0, -330)})
	run_pawl(600)
	near(position_of("Raft").y, -300, 1, "the height of a raft of half the density")


func test_an_area_goes_with_the_body_that_it_is_under() -> void:
	var ball := solid(RigidBody2D.new(), "Ball", circle(10), {"rotation": PI / 2})
	var aura := add(Area2D.new(), "Aura", {"position": Vector2(50, 0), "metadata/hurts": 1}, ball)
	add(CollisionShape2D.new(), "Shape", {"shape": circle(30)}, aura)
	ground()
	run_pawl(35)
	equal(record["events"][0]["type"], "sensor_begin")
	equal([record["events"][0]["body_a"], record["events"][0]["body_b"]], ["Ball", "Ground"])
	warns("Ball/Aura: its shapes go on Ball")


func test_characters() -> void:
	ground()
	var settings := {WALKS: {"speed": 3, "player": 1}, "floor_max_angle": 0.5}
	solid(CharacterBody2D.new(), "Hero", CapsuleShape2D.new(), settings)
	var floating := {"motion_mode": 1, "position": Vector2(99, 0), "velocity": Vector2(50, 0)}
	var script := GDScript.new()
	script.source_code = "extends CharacterBody2D"
	script.reload()
	solid(CharacterBody2D.new(), "Ship", circle(10), floating).set_script(script)
	solid(CharacterBody2D.new(), "Ledge", circle(10), {"position": Vector2(-99, 0)})
	var declined := {"position": Vector2(-300, 0), WALKS: false}
	solid(CharacterBody2D.new(), "Lift", circle(10), declined).set_script(script)
	run_pawl(120)
	equal([position_of("Ledge").y, position_of("Lift").y, result.warnings.size()], [0, 0, 1])
	warns("Ledge: with no script")
	equal(entity("Hero")["character"], {"max_slope": 0.5, "speed": 3, "player": 1})
	equal(record["bodies"]["Hero"]["ground"], "Ground")
	near(position_of("Ship"), Vector2(199, 0), 0.1, "the ship's position")


func test_sleep_and_bullets() -> void:
	solid(RigidBody2D.new(), "Sleeper", circle(10), {"sleeping": true, "continuous_cd": 1})
	run_pawl(30)
	equal([position_of("Sleeper").y, entity("Sleeper")["bullet"]], [0, true])


func test_what_is_left_out_is_told() -> void:
	var told := {
		"Rigid: its constant force": {"constant_force": Vector2.ONE},
		"Rigid: its custom integrator": {"custom_integrator": true},
		"Rigid: it can sleep": {"can_sleep": false},
		"Rigid: it keeps its scale": {"scale": Vector2(2, 2)},
		"Rigid: it scans Other": {"collision_layer": 2},
		"Rigid: pawl_break_force sets nothing here": {"metadata/pawl_break_force": 1},
		'Rigid: "rough"': material({"rough": true}),
		'Rigid: "absorbent"': material({"bounce": 1, "absorbent": true}),
		"Other: it and 1 more bounce": material({"bounce": 0.5}),
		"Static: only the part": {"constant_linear_velocity": Vector2(0, 9)},
		"Static/Shape: only a centred circle": {"constant_angular_velocity": 1},
		"Area: its damping": {"linear_damp_space_override": 1},
		"Area: where shapes with gravity": {"gravity_space_override": 1, "priority": 1},
		"Character: its up_direction": {"up_direction": Vector2.LEFT, WALKS: true},
		"Character: its floor_max_angle": {"floor_max_angle": 1.6, WALKS: true},
	}
	for message: String in told:
		renew()
		solid(RigidBody2D.new(), "Other", circle(5), material({"bounce": 0.5}))
		var name := message.get_slice(":", 0).get_slice("/", 0).replace("Other", "Rigid")
		var type := "Area2D" if name == "Area" else name + "Body2D"
		var node: CollisionObject2D = ClassDB.instantiate(type)
		var properties: Dictionary = told[message]
		solid(node, name, box(9, 9), properties)
		run_pawl()
		warns(message)
		equal(result.warnings.size(), 1, "the number of warnings with " + message)
