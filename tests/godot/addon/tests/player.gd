extends Node
## An autoload that plays the example as it stands, in an exported game too.
##
## With `--players=N` it waits for that many heroes, runs right, and quits once it has seen them all
## move and has verified more ticks. It quits with 3 if the client cannot start. With `--free-port`
## a server prints the port that it has picked.

var _client: PawlClient
var _players: int = 0
var _starts: Dictionary[int, float] = {}
var _moved: Dictionary[int, bool] = {}
var _last_tick: int = 0


func _ready() -> void:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--players="):
			_players = argument.trim_prefix("--players=").to_int()
			_client = get_node("/root/Game/PawlClient")
			_client.failed.connect(get_tree().quit.bind(3).unbind(1))
			_client.desynced.connect(get_tree().quit.bind(4).unbind(3))
			_client.tick_verified.connect(_on_tick_verified)
		elif argument == "--free-port":
			var server: PawlServer = get_node("/root/PawlServer")
			server.port = 0
			server.http_port = 0
			server.failed.connect(get_tree().quit.bind(3).unbind(1))
			server.started.connect(func() -> void: printerr("port ", server.bound_port))


func _on_tick_verified(tick: int, _world_hash: int) -> void:
	var spawner: PawlSpawner = _client.get_node("PawlSpawner")
	if spawner.get_child_count() == _players:
		Input.action_press(&"ui_right")
	for hero: PawlBody2D in spawner.get_children():
		if hero.position.x > _starts.get_or_add(hero.body_id, hero.position.x) + 100.0:
			_moved[hero.body_id] = true
	if _moved.size() == _players and _last_tick == 0:
		_last_tick = tick + 60
	if tick == _last_tick:
		print("Saw %d move." % _players)
		get_tree().quit()
