extends Node
## What the tests share. A test fails if Godot reports any error or warning that it did not expect.

const ErrorLog := preload("error_log.gd")
const Recorder := preload("recorder.gd")
const Serve := preload("serve.gd")

## Only so that a broken test ends.
const PATIENCE_MSEC: int = 60_000

var errors: ErrorLog
var program: String
var folder: String
var checks: int = 0


func check(condition: bool, what: String) -> void:
	checks += 1
	if not condition:
		push_error("not so: ", what)


func equal(actual: Variant, expected: Variant) -> void:
	var same: bool = typeof(actual) == typeof(expected) and actual == expected
	check(same, "%s is %s" % [actual, expected])


func near(actual: Vector2, expected: Vector2, tolerance: float = 0.01) -> void:
	check(actual.distance_to(expected) <= tolerance, "%s is near %s" % [actual, expected])


func about(actual: float, expected: float, tolerance: float = 0.001) -> void:
	check(absf(actual - expected) <= tolerance, "%s is about %s" % [actual, expected])


## Exactly one error or warning has come since the last call, and it has this text.
func expect_error(text: String) -> void:
	var taken: PackedStringArray = errors.take()
	check(taken.size() == 1 and taken[0].contains(text), "%s is one error: %s" % [taken, text])
	print("That was expected.")


func until(condition: Callable, what: String) -> void:
	var deadline: int = Time.get_ticks_msec() + PATIENCE_MSEC
	var held: bool = condition.call()
	while not held and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
		held = condition.call()
	check(held, what)
	if not held:
		get_tree().quit(1)
		await get_tree().create_timer(PATIENCE_MSEC).timeout


## Waits until a client has verified this many more ticks.
func ticks(client: PawlClient, count: int) -> void:
	var goal: int = client.status().tick + count
	await until(func() -> bool: return client.status().tick >= goal, "tick %d comes" % goal)


func live(client: PawlClient) -> void:
	await until(func() -> bool: return client.is_live(), "the client is live")
	await ticks(client, 2)


## Waits until a client draws its own hero, standing, and gives that body.
func hero_of(client: PawlClient) -> int:
	var find: Callable = func() -> int:
		var hero: int = client.confirmed_world.find_body("hero %d" % client.player_id)
		var drawn: bool = client.spawned_bodies().has(hero)
		return hero if drawn and client.world.character(hero).grounded else 0
	await until(func() -> bool: return find.call() != 0, "the hero stands")
	return find.call()


func add_client(port: int) -> PawlClient:
	var client: PawlClient = PawlClient.new()
	client.address = "127.0.0.1:%d" % port
	add_child(client)
	return client


func add_offline_client(scene_file: String) -> PawlClient:
	var client: PawlClient = add_client(0)
	client.offline = true
	client.scene_file = scene_file
	client.role = PawlPlayer.Role.ADMIN
	return client


## A spawner of plain PawlBody2D nodes, for these tags.
func add_spawner(client: PawlClient, tags: PackedStringArray) -> PawlSpawner:
	var body: PawlBody2D = PawlBody2D.new()
	var scene: PackedScene = PackedScene.new()
	scene.pack(body)
	body.free()
	var spawner: PawlSpawner = PawlSpawner.new()
	for tag: String in tags:
		spawner.scenes[tag] = scene
	client.add_child(spawner)
	return spawner


## Input from the actions PREFIX_left, _right, _jump and _fire, and _up and _down for the aim.
func add_input(client: PawlClient, prefix: String) -> PawlInput:
	for action: String in ["_left", "_right", "_up", "_down", "_jump", "_fire"]:
		if not InputMap.has_action(prefix + action):
			InputMap.add_action(prefix + action)
		Input.action_release(prefix + action)
	var input: PawlInput = PawlInput.new()
	input.axes = [PawlAxis.new(prefix + "_left", prefix + "_right")]
	input.buttons = [prefix + "_jump", &"", prefix + "_fire"]
	input.aim_x = input.axes[0]
	input.aim_y = PawlAxis.new(prefix + "_up", prefix + "_down")
	client.add_child(input)
	return input


## A press and a release within one frame.
func tap(action: StringName) -> void:
	await get_tree().process_frame
	for pressed: bool in [true, false]:
		var event: InputEventAction = InputEventAction.new()
		event.action = action
		event.pressed = pressed
		Input.parse_input_event(event)


func add_serve(arguments: PackedStringArray) -> Serve:
	var serve: Serve = Serve.new()
	serve.program = program
	serve.data = folder.path_join("data")
	serve.arguments = arguments
	add_child(serve)
	serve.start()
	return serve


func fixture(file: String) -> String:
	return ProjectSettings.globalize_path("res://tests/fixtures/" + file)


## Each client verified every tick since it loaded, with the hash that the journal's replay has.
func check_hashes(journal: String, recorders: Array[Recorder]) -> void:
	var output: Array[String] = []
	equal(OS.execute(program, ["replay", journal, "--every", "1", "--json"], output), 0)
	var replayed: Dictionary[int, String] = {}
	for line: String in output[0].split("\n", false):
		var record: Dictionary = JSON.parse_string(line)
		if record.has("tick") and record.has("hash"):
			var tick: int = record["tick"]
			replayed[tick] = record["hash"]
	for recorder: Recorder in recorders:
		var verified: Array[int] = recorder.hashes.keys()
		check(verified.size() >= 30, "it verified ticks")
		equal(recorder.desyncs, 0)
		for tick: int in verified:
			check(recorder.hashes.has(tick - 1) or recorder.loaded_ticks.has(tick - 1), "no gap")
			equal(PawlWorld.hash_to_text(recorder.hashes[tick]), replayed.get(tick))
