extends "../support/case.gd"
## Rooms in this process, and the nodes that show them.

const Shooter := preload("../fixtures/shooter.gd")
const ARENA: String = "res://tests/fixtures/arena.json"
const STILL: String = "res://tests/fixtures/still.json"


class Hoarder:
	extends PawlRules

	var kept: PawlGame
	var refusal: PawlReply
	var drawn: float
	var spawn_id: int

	func _before_step(game: PawlGame) -> void:
		kept = game
		if refusal == null:
			refusal = game.command(PawlCommand.destroy_body("absent"))
			drawn = game.random()
			spawn_id = game.new_id()


class Doorkeeper:
	extends PawlRules

	func _allows(world: PawlWorld, player: int, operations: Array) -> bool:
		# This is a script error for any command that has no body.
		return operations[0]["body"] == "plank" and world.player(player).name == "ada"


func test_two_players_share_an_offline_room_under_lua_rules() -> void:
	var ada: PawlClient = add_offline_client(ARENA)
	ada.lua_rules_file = "res://tests/fixtures/shooter.lua"
	equal(ada.start(), OK)
	var bob: PawlClient = add_client(0)
	equal(bob.join_offline(ada), OK)
	var seen: Recorder = Recorder.new(bob)
	add_input(bob, "b")
	var hero: int = await hero_of(bob)
	var start: float = bob.body_transform(hero).origin.x
	Input.action_press(&"b_right")
	await until(func() -> bool: return ada.body_transform(hero).origin.x > start + 50.0, "he runs")

	ada.offline_room.set_paused(true)
	var tick: int = ada.offline_room.status().tick
	ada.offline_room.step(100)
	await until(func() -> bool: return seen.hashes.has(tick + 100), "he follows the steps")
	equal(seen.hashes[tick + 100], ada.offline_room.status().world_hash)
	equal(seen.hashes[tick + 100], bob.confirmed_world.state_hash())
	ada.stop()
	await until(func() -> bool: return seen.disconnections.size() == 1, "his room closes")


func test_input_follows_the_input_map() -> void:
	var client: PawlClient = add_offline_client(ARENA)
	client.rules = Shooter.new()
	var input: PawlInput = add_input(client, "a")
	input.aim = PawlInput.Aim.AXES
	await hero_of(client)
	Input.action_press(&"a_left", 0.5)
	Input.action_press(&"a_up", 0.5)
	Input.action_press(&"a_jump")
	var player: PawlPlayer = await _settled_player(client)
	equal([player.control(0), player.held(0), player.held(2)], [-0.5, true, false])
	near(player.aim, Vector2(-1, -1).normalized() * 100.0, 0.1)

	input.enabled = false
	player = await _settled_player(client)
	equal([player.control(0), player.held(0)], [0.0, false])

	input.enabled = true
	input.aim = PawlInput.Aim.MOUSE_POSITION
	get_viewport().canvas_transform = Transform2D(0.0, Vector2(-300, 50))
	player = await _settled_player(client)
	near(player.aim, get_viewport().get_mouse_position() + Vector2(300, -50), 0.1)
	input.aim = PawlInput.Aim.MOUSE_DIRECTION
	input.aim_origin = Node2D.new()
	add_child(input.aim_origin)
	input.aim_origin.position = player.aim + Vector2(0, 700)
	player = await _settled_player(client)
	near(player.aim, Vector2(0, -100), 0.1)
	get_viewport().canvas_transform = Transform2D.IDENTITY

	input.buttons.append(&"no_such_action")
	await ticks(client, 5)
	expect_error("Add it to the input map")
	input.free()
	player = await _settled_player(client)
	equal([player.control(0), player.held(0)], [0.0, false])


func test_a_paused_tree_pauses_an_offline_room() -> void:
	var client: PawlClient = add_offline_client(ARENA)
	await live(client)
	var second: PawlClient = add_client(0)
	second.join_offline(client)
	await live(second)
	get_tree().paused = true
	var tick: int = client.offline_room.status().tick
	await get_tree().create_timer(0.2).timeout
	equal(client.offline_room.status().tick, tick)
	get_tree().paused = false
	await ticks(client, 2)


func test_a_named_body_is_followed_between_ticks() -> void:
	var client: PawlClient = add_offline_client(STILL)
	var parent: Node2D = Node2D.new()
	parent.transform = Transform2D(1.0, Vector2(30, 40))
	add_child(parent)
	var node: PawlBody2D = PawlBody2D.new()
	node.body_name = "plank"
	node.scale = Vector2(2, 3)
	parent.add_child(node)
	check(not node.visible, "it hides until it has a body")
	await node.attached
	check(node.visible, "it shows")
	near(node.global_position, Vector2(200, -300))
	about(node.global_rotation, -0.5)
	equal(node.datum("word"), "héllo ✓")

	# It goes 10 pixels a tick, so only interpolation puts it anywhere else.
	client.send(PawlCommand.set_linear_velocity(node.body_id, Vector2(600, 0)))
	var is_between: Callable = func() -> bool:
		var x: float = node.global_position.x
		return x > 500.0 and absf(fmod(x, 10.0) - 5.0) < 3.0
	await until(is_between, "it is drawn between two ticks")
	near(node.scale, Vector2(2, 3))
	client.send(PawlCommand.destroy_body("plank"))
	await node.detached
	equal([node.visible, node.body_id], [false, 0])
	client.send(PawlCommand.create_body(Vector2(5, 6), [], {"name": "plank", "type": "static"}))
	await node.attached
	near(node.global_position, Vector2(5, 6))


func test_a_broken_joint_is_named_however_many_ticks_follow() -> void:
	for predict: bool in [true, false]:
		var client: PawlClient = add_offline_client(STILL)
		client.predict = predict
		var labels: Array[String] = []
		client.joint_broke.connect(func(e: PawlEvent) -> void: labels.append(e.name + " " + e.tag))
		await live(client)
		var ball: Dictionary = PawlCommand.shape(CircleShape2D.new())
		var fields: Dictionary = {"name": "hook", "tag": "rope", "break_force": 100.0}
		var at: Vector2 = Vector2(-900, -900)
		client.send(PawlCommand.create_body(at, [ball], {"name": "ball", "mass": 1.0}))
		client.send(PawlCommand.create_joint("weld", null, "ball", at, fields))
		await until(func() -> bool: return client.confirmed_world.find_joint("hook") != 0, "held")
		client.offline_room.set_paused(true)
		client.offline_room.send(PawlCommand.apply_impulse("ball", Vector2(0, -5000)))
		client.offline_room.step(20)
		await until(func() -> bool: return not labels.is_empty(), "it breaks")
		equal(labels.count("hook rope"), labels.size())
		client.free()


func test_many_bodies_are_spawned_and_freed() -> void:
	var client: PawlClient = add_offline_client(STILL)
	client.predict = false
	var spawner: PawlSpawner = add_spawner(client, ["dot"])
	await live(client)
	var commands: Array[Dictionary] = []
	for index: int in 2000:
		var fields: Dictionary = {"tag": "dot", "type": "static", "data": {"index": index}}
		commands.append(PawlCommand.create_body(Vector2(index, -index), [], fields))
	client.send(PawlCommand.batch(commands))
	await until(func() -> bool: return spawner.get_child_count() == 2000, "each has a node")
	var late: PawlSpawner = add_spawner(client, ["dot"])
	equal(late.get_child_count(), 2000)
	for node: PawlBody2D in spawner.get_children():
		var index: int = node.datum("index")
		near(node.position, Vector2(index, -index))
	client.stop()
	await until(func() -> bool: return spawner.get_child_count() == 0, "they are freed")


func test_a_level_plays_and_is_put_back() -> void:
	var level: Node2D = (load("res://level.tscn") as PackedScene).instantiate()
	var tiles: TileMapLayer = _tile_layer()
	level.add_child(tiles)
	var crate: RigidBody2D = level.get_node("TopCrate")
	var other: RigidBody2D = level.get_node("Crate")
	crate.position = Vector2(100, 100)
	crate.set_meta(&"pawl_tag", "crate")
	add_child(level)
	var client: PawlClient = add_offline_client("")
	client.autostart = false
	client.level = level
	var spawner: PawlSpawner = add_spawner(client, ["crate"])
	spawner.level = level
	await get_tree().create_timer(0.2).timeout
	near(crate.position, Vector2(100, 100))

	for _round: int in 2:
		equal(client.start(), OK)
		await until(func() -> bool: return crate.position.y > 570.0, "the crate falls")
		equal(spawner.node_of(client.world.find_body("TopCrate")), crate)
		equal(spawner.get_child_count(), 0)
		equal(spawner.node_of(client.world.find_body("Tiles")), tiles)
		near(tiles.position, Vector2(400, 50))
		var tile: PawlTile = client.world.tile_at(client.world.find_body("Tiles"), Vector2(450, 90))
		near(tile.center, Vector2(456, 90))
		client.send(PawlCommand.destroy_body("Crate"))
		await spawner.despawned
		check(not other.visible and crate.visible, "the one that is gone is hidden")
		client.stop()
		near(crate.position, Vector2(100, 100))
		check(other.visible, "it is back")


func test_failed_rules_pause_the_room_until_it_is_resumed() -> void:
	var client: PawlClient = add_offline_client(ARENA)
	client.rules = Shooter.new()
	client.predict = false
	var seen: Recorder = Recorder.new(client)
	await hero_of(client)
	client.send(PawlCommand.post_message(Shooter.FAIL, []))
	await until(func() -> bool: return not client.status().room_running, "the room pauses")
	expect_error("asked to fail")
	check(client.status().room_message.contains("asked to fail"), "it says why")
	client.offline_room.set_paused(false)
	await ticks(client, 5)
	client.send(PawlCommand.post_message(Shooter.KICK, []))
	await until(func() -> bool: return seen.disconnections.size() == 1, "the player is kicked")
	check(str(seen.disconnections[0][0]).contains("asked to leave"), "it says why")


func test_rules_choose_what_to_allow_and_a_broken_check_refuses() -> void:
	var client: PawlClient = add_offline_client(STILL)
	client.rules = Doorkeeper.new()
	client.player_name = "ada"
	var seen: Recorder = Recorder.new(client)
	await live(client)
	client.send(PawlCommand.destroy_body("wall"))
	client.send(PawlCommand.set_gravity(Vector2.ONE))
	client.send(PawlCommand.destroy_body("plank"))
	await until(func() -> bool: return seen.replies.size() == 3, "all are answered")
	expect_error("'body'")
	equal([seen.replies[0].code, seen.replies[1].code], ["vetoed", "vetoed"])
	check(seen.replies[2].ok, "the plank may go")


## The run script copies them out of docs/godot.md.
func test_the_rules_in_the_guide() -> void:
	var client: PawlClient = add_offline_client(ARENA)
	client.rules = (load("res://tests/guide_rules.gd") as GDScript).new()
	add_input(client, "a")
	var hero: int = await hero_of(client)
	Input.action_press(&"a_right")
	await until(func() -> bool: return client.body_transform(hero).origin.x > 200.0, "it runs")


func test_a_world_that_is_kept_too_long_says_so() -> void:
	var rules: Hoarder = Hoarder.new()
	var client: PawlClient = add_offline_client(ARENA)
	client.rules = rules
	await live(client)
	equal([rules.refusal.ok, rules.refusal.code], [false, "not_found"])
	check(rules.drawn > 0.0 and rules.drawn < 1.0, "it drew a number")
	equal(rules.spawn_id, (1 << 31) + 1)
	equal(rules.kept.bodies().size(), 0)
	expect_error("this world is gone")
	var world: PawlWorld = client.world
	client.stop()
	equal(world.bodies().size(), 0)
	expect_error("this world is gone")


func test_a_handler_may_stop_or_restart_its_client() -> void:
	for emitted: StringName in [&"connected", &"body_spawned", &"loaded", &"tick_verified"]:
		var client: PawlClient = add_offline_client(STILL)
		var spawner: PawlSpawner = add_spawner(client, ["stone", "wood"])
		var restarts: Array[Error] = []
		var restart: Callable = func(..._arguments: Array) -> void: restarts.append(client.start())
		client.connect(emitted, restart, CONNECT_ONE_SHOT)
		await until(func() -> bool: return restarts == [OK], "it restarts on " + emitted)
		await live(client)
		equal(spawner.get_child_count(), 2)
		client.free()


func test_a_room_that_cannot_start_says_why() -> void:
	var client: PawlClient = add_offline_client("res://absent.json")
	var failures: PackedStringArray = []
	client.failed.connect(func(message: String) -> void: failures.append(message))
	equal(client.start(), FAILED)
	expect_error("there is no file res://absent.json")

	client.scene_file = "user://broken.json"
	_write(client.scene_file, '{"bodys": []}'.to_utf8_buffer())
	equal(client.start(), FAILED)
	expect_error('broken.json:1: unknown field "bodys"')

	client.scene_file = ARENA
	client.lua_rules_file = ARENA
	equal(client.start(), FAILED)
	expect_error("arena.json:1")
	client.rules = Shooter.new()
	equal(client.start(), FAILED)
	expect_error("not both")
	client.offline = false
	client.team = -1
	equal(client.start(), FAILED)
	expect_error("team: -1 is out of range")
	equal(failures.size(), 5)
	equal(client.offline_room, null)


func test_scene_files_as_editors_save_them() -> void:
	var text: String = '{"bodies": [{"name": "größe"}]}\r\n'
	var client: PawlClient = add_offline_client("user://scène 1.json")
	var utf8: PackedByteArray = "efbbbf".hex_decode() + text.to_utf8_buffer()
	var utf16: PackedByteArray = "fffe".hex_decode() + text.to_utf16_buffer()
	for bytes: PackedByteArray in [utf8, utf16]:
		_write(client.scene_file, bytes)
		equal(client.start(), OK)
		await live(client)
		equal(client.world.find_body("größe"), 1)


func _write(path: String, bytes: PackedByteArray) -> void:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	file.store_buffer(bytes)
	file.close()


func _settled_player(client: PawlClient) -> PawlPlayer:
	await ticks(client, 20)
	return client.confirmed_world.player(client.player_id)


## One solid tile, far from its layer's origin.
func _tile_layer() -> TileMapLayer:
	var layer: TileMapLayer = TileMapLayer.new()
	var source: TileSetAtlasSource = TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
	layer.name = "Tiles"
	layer.position = Vector2(400, 50)
	layer.tile_set = TileSet.new()
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	var square: PackedVector2Array = [Vector2(-8, -8), Vector2(8, -8)]
	square.append_array([Vector2(8, 8), Vector2(-8, 8)])
	source.get_tile_data(Vector2i.ZERO, 0).add_collision_polygon(0)
	source.get_tile_data(Vector2i.ZERO, 0).set_collision_polygon_points(0, 0, square)
	layer.set_cell(Vector2i(3, 2), 0, Vector2i.ZERO)
	return layer
