extends "../support/case.gd"
## Units, ids and JSON, against a scene whose numbers are in Pawl's own units.

const SCENE: String = "res://tests/fixtures/still.json"


func test_bodies_read_in_pixels() -> void:
	var client: PawlClient = await _start()
	var plank: int = client.world.find_body("plank")
	var body: PawlBodyState = client.world.body(plank)
	near(body.position, Vector2(200, -300))
	about(body.rotation, -0.5)
	about(body.mass, 2.0)
	about(body.inertia, 40_000.0)
	near(client.body_transform(plank).origin, Vector2(200, -300))
	about(client.body_transform(plank).get_rotation(), -0.5)
	equal([client.world.name_of(plank), client.world.tag_of(plank)], ["plank", "wood"])
	equal(client.world.tagged("wood"), PackedInt64Array([plank]))
	equal(client.world.bodies().size(), 3)
	equal(client.world.tick_rate, 60)
	check(client.world.body_json(plank).contains("9007199254740993"), "the JSON is whole")


## The run script repeats this one with another pawl/pixels_per_meter.
func test_the_scale_is_the_projects() -> void:
	var scale: float = ProjectSettings.get_setting("pawl/pixels_per_meter", 100.0)
	var client: PawlClient = await _start()
	var plank: int = client.world.find_body("plank")
	near(client.body_transform(plank).origin, Vector2(2, -3) * scale)
	await _apply(client, PawlCommand.teleport(plank, Vector2(4, -6) * scale))
	var raw: Dictionary = JSON.parse_string(client.world.body_json(plank))
	equal(raw["position"], [4.0, 6.0])
	equal(client.world.overlap_point(Vector2(4, -6) * scale)[0].body, plank)
	print("The scale is %s." % scale)


func test_what_is_not_there_reads_as_nothing() -> void:
	var client: PawlClient = add_offline_client(SCENE)
	for _pass: int in 2:
		equal(client.world.find_body("absent"), 0)
		check(client.world.body(99) == null and client.world.joint(99) == null, "no state")
		check(client.world.character(1) == null and client.world.player(9) == null, "no player")
		equal(client.world.data_of(99), {})
		equal(client.world.value("absent", 4), 4)
		await live(client)


func test_commands_take_pixels() -> void:
	var client: PawlClient = await _start()
	var plank: int = client.world.find_body("plank")
	await _apply(client, PawlCommand.teleport(plank, Vector2(700, -900), 0.25))
	var raw: Dictionary = JSON.parse_string(client.confirmed_world.body_json(plank))
	equal([raw["position"], raw["angle"]], [[7.0, 9.0], -0.25])

	await _apply(client, PawlCommand.apply_impulse("plank", Vector2(20, -40)))
	near(client.world.body(plank).linear_velocity, Vector2(10, -20))
	await _apply(client, PawlCommand.apply_force(plank, Vector2(0, 2400)))
	near(client.world.body(plank).linear_velocity, Vector2(10, 0))
	await _apply(client, PawlCommand.apply_torque(plank, 2_400_000.0))
	about(client.world.body(plank).angular_velocity, 1.0)
	await _apply(client, PawlCommand.set_angular_velocity(plank, 0.0))
	# A push to the right, above the centre, turns it clockwise.
	await _apply(client, PawlCommand.apply_impulse_at(plank, Vector2(20, 0), Vector2(700, -1100)))
	check(client.world.body(plank).angular_velocity > 0.05, "it turns clockwise")

	await _apply(client, {"op": "set_body", "body": plank, "velocity": Vector2(1, 2), "spin": 3})
	near(client.world.body(plank).linear_velocity, Vector2(100, -200))
	about(client.world.body(plank).angular_velocity, -3.0)
	await _apply(client, PawlCommand.set_gravity(Vector2(0, 980)))
	near(client.world.gravity, Vector2(0, 980))


func test_queries_and_contacts() -> void:
	var client: PawlClient = await _start()
	var world: PawlWorld = client.world
	var wall: int = world.find_body("wall")
	var hits: Array[PawlHit] = world.cast_ray(Vector2(-100, 0), Vector2(-100, 400))
	equal([hits.size(), hits[0].body], [1, wall])
	near(hits[0].point, Vector2(-100, 200))
	near(hits[0].normal, Vector2.UP)
	about(hits[0].fraction, 0.5)
	equal(world.cast_ray(Vector2(-100, 0), Vector2(-100, 400), PawlFilter.ignoring(wall)).size(), 0)

	var filter: PawlFilter = PawlFilter.new()
	equal(world.overlap_point(Vector2(-500, -500), filter).size(), 0)
	filter.sensors = true
	equal(world.overlap_point(Vector2(-500, -500), filter).size(), 1)
	filter.mask = 1
	equal(world.overlap_point(Vector2(0, 300), filter).size(), 0)

	# Turned clockwise by a quarter, its tip points down the screen.
	var wedge: ConvexPolygonShape2D = ConvexPolygonShape2D.new()
	wedge.points = [Vector2(0, -10), Vector2(100, 0), Vector2(0, 10)]
	var down: Transform2D = Transform2D(PI / 2.0, Vector2(-300, 0))
	about(world.cast_shape(wedge, down, Vector2(0, 400))[0].fraction, 0.25, 0.01)
	var capsule: CapsuleShape2D = CapsuleShape2D.new()
	capsule.height = 100.0
	equal(world.overlap_shape(capsule, Transform2D(0.0, Vector2(0, 155))).size(), 1)
	equal(world.overlap_shape(capsule, Transform2D(0.0, Vector2(0, 145))).size(), 0)
	equal(world.overlap_shape(WorldBoundaryShape2D.new(), down).size(), 0)
	expect_error("is not a circle")

	await _apply(client, PawlCommand.set_gravity(Vector2(0, 5000)))
	var plank: int = world.find_body("plank")
	await until(func() -> bool: return not world.contacts_of(plank).is_empty(), "the plank lands")
	equal(world.contacts_of(plank)[0].other, wall)
	near(world.contacts_of(plank)[0].normal, Vector2.UP)


func test_a_joint_carries_its_load_and_breaks() -> void:
	var client: PawlClient = await _start()
	var seen: Recorder = Recorder.new(client)
	var id: int = client.new_id()
	var pin: Dictionary = PawlCommand.create_joint("revolute", null, "plank", Vector2(200, -300))
	pin["id"] = id
	await _apply(client, PawlCommand.batch([pin, PawlCommand.set_gravity(Vector2(0, 1000))]))
	await ticks(client, 5)
	equal(seen.replies[0].created, PackedInt64Array([id]))
	equal(id >> 32, client.player_id)
	equal(client.world.joints_of(client.world.find_body("plank")), PackedInt64Array([id]))
	var joint: PawlJointState = client.world.joint(id)
	equal(joint.type, PawlJointState.Type.REVOLUTE)
	near(joint.anchor_a, Vector2(200, -300))
	about(joint.force, 2000.0, 20.0)

	await _apply(client, {"op": "set_joint", "joint": id, "break_force": INF})
	await _apply(client, {"op": "set_joint", "joint": id, "break_force": 10})
	await until(func() -> bool: return not seen.breaks.is_empty(), "it breaks")
	equal(seen.breaks[0].subject, id)
	about(seen.breaks[0].force, 2000.0, 20.0)


func test_no_bits_are_lost() -> void:
	var client: PawlClient = await _start()
	var plank: int = client.world.find_body("plank")
	var saved: Dictionary = {"big": 9007199254740993, "friend": -2, "word": "héllo ✓"}
	equal(client.world.data_of(plank), saved)
	equal(PawlJson.of_command({"body": -2}).text, '{"body":[4294967295,4294967294]}')
	equal(PawlWorld.hash_to_text(-2), "fffffffffffffffe")
	equal(PawlWorld.hash_to_text(10), "000000000000000a")

	var data: Dictionary = {
		"body": 9223372036854775807,
		"least": -9223372036854775807 - 1,
		"third": 1.0 / 3.0,
		"whole": 3.0,
		"huge": 1e300,
		"tiny": 1e-300,
		"text": 'a "b" \\ 🙂',
		"yes": true,
	}
	await _apply(client, PawlCommand.set_data(plank, data.merged({"big": null})))
	for key: String in data:
		equal(client.world.data_of(plank)[key], data[key])
	check(not client.world.data_of(plank).has("big"), "null erases")

	await _apply(client, PawlCommand.set_value("id", 9007199254740993))
	await _apply(client, PawlCommand.set_value("list", ["a\u0001\u000b\n", {"body": 2}]))
	equal(client.world.value("id"), 9007199254740993)
	equal(client.world.value("list"), ["a\u0001\u000b\n", {"body": 2.0}])
	await _apply(client, PawlCommand.set_value("list", null))
	equal(client.world.keys(), PackedStringArray(["id"]))


func test_messages_of_every_size() -> void:
	var client: PawlClient = await _start()
	var seen: Recorder = Recorder.new(client)
	for size: int in [0, 1, 4096]:
		var data: PackedByteArray = Crypto.new().generate_random_bytes(size)
		await _apply(client, PawlCommand.post_message(5, data))
		var message: PawlMessage = seen.messages.back()
		equal([message.player, message.channel, message.data], [client.player_id, 5, data])
	equal(client.send(PawlCommand.post_message(5, Crypto.new().generate_random_bytes(4097))), -1)
	expect_error("4096")


func test_bad_commands_and_input_say_why() -> void:
	var client: PawlClient = add_offline_client(SCENE)
	equal(client.send(PawlCommand.destroy_body("plank")), -1)
	expect_error("has not started")
	await live(client)
	var cycle: Array = []
	cycle.append_array([cycle, cycle])
	var faults: Dictionary[String, Dictionary] = {
		"impulse": {"op": "apply_impulse", "body": "plank", "impluse": Vector2.ONE},
		"NaN": PawlCommand.apply_impulse("plank", Vector2(NAN, 0)),
		"Object": PawlCommand.destroy_body(self),
		"32 deep": {"op": "batch", "commands": cycle},
	}
	for text: String in faults:
		equal(client.send(faults[text]), -1)
		expect_error(text)
	cycle.clear()

	client.set_button(15, true)
	client.set_input_data("0123456789abcdef".to_utf8_buffer())
	for button: int in [16, -1, 1 << 32]:
		client.set_button(button, true)
		expect_error("set_button")
	client.set_input_data("0123456789abcdefg".to_utf8_buffer())
	expect_error("16 bytes")

	client.send(PawlCommand.destroy_body("absent"))
	await ticks(client, 20)
	expect_error("a command was refused")
	var player: PawlPlayer = client.world.player(client.player_id)
	equal([player.held(15), player.held(0), player.input_data.size()], [true, false, 16])


func _start() -> PawlClient:
	var client: PawlClient = add_offline_client(SCENE)
	await live(client)
	return client


func _apply(client: PawlClient, command: Dictionary) -> void:
	var seen: Recorder = Recorder.new(client)
	var number: int = client.send(command)
	await until(func() -> bool: return not seen.replies.is_empty(), "%s is answered" % command)
	equal([seen.replies[0].command, seen.replies[0].message], [number, ""])
	await ticks(client, 2)
