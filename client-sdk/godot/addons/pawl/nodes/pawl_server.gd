class_name PawlServer
extends Node
## Pawl's server within Godot, so that it can run rules in GDScript.
##
## It is for Linux, usually with [code]--headless[/code]. It serves the room "main" on threads of
## its own, whatever Godot's frame rate. Its properties take effect when it starts.

## It is listening.
signal started
## [method start] failed, as for a missing library or a port in use.
signal failed(message: String)

## Starts on its first frame in the tree, so any [code]_ready[/code] can still set it up.
@export var autostart: bool = true

@export_group("Room")
## A level of Godot's own bodies, which is exported as it starts.
@export var level: Node:
	set(value):
		level = value
		PawlLevelBinding.hold_still(level)
## Or a Pawl scene.
@export_file_path("*.json") var scene_file: String = ""
## Rules in GDScript. Give each [PawlClient] the same.
@export var rules: PawlRules
## Or rules in Lua, which clients are sent.
@export_file_path("*.lua") var lua_rules_file: String = ""
## Keeps the room's journal. A room that is there is resumed, in place of the level or scene. If
## this is empty, each start makes a new room in a temporary folder.
@export var data_folder: String = ""

@export_group("Network")
## The address to listen on. Any but loopback needs a [member secret], or [member insecure].
@export var host: String = "127.0.0.1"
## For clients. With 0 it picks a free one, which [member bound_port] gives.
@export_range(0, 65535) var port: int = 7400
## For the admin API, the metrics and the viewer.
@export_range(0, 65535) var http_port: int = 7401
## Listens beyond loopback with no secret. Anyone who can connect may then act as an admin.
@export var insecure: bool = false
## Paths of PEM files on the server's disk. With them, both ports speak only TLS.
@export_global_file("*.pem", "*.crt") var tls_certificate: String = ""
@export_global_file("*.pem", "*.key") var tls_key: String = ""

## At least 32 bytes. With it, clients need tickets. It is not exported, since players get scenes.
var secret: String = ""
## The room "main", or null while it is not running.
var room: PawlRoom
## The ports in use, or 0 while it is not running.
var bound_port: int = 0
var bound_http_port: int = 0

var _temporary_folder: DirAccess
var _start_is_due: bool = false


func _enter_tree() -> void:
	_start_is_due = room == null
	PawlLevelBinding.hold_still_when_built(self)
	get_tree().process_frame.connect(_on_frame)


func _exit_tree() -> void:
	get_tree().process_frame.disconnect(_on_frame)
	stop()


## Starts serving, after stopping if need be.
func start() -> Error:
	stop()
	var problem: String = PawlLibrary.problem()
	if not problem.is_empty():
		return _fail(problem)
	if OS.get_name() != "Linux":
		return _fail("a PawlServer runs only on Linux. Elsewhere, play offline or join a server.")
	var source: PawlRoomSource = PawlRoomSource.new(level, scene_file, rules, lua_rules_file)
	if not source.error.is_empty():
		return _fail(source.error)
	if source.options["scene"] == "":
		source.options["scene"] = "{}"
	if data_folder.is_empty():
		_temporary_folder = DirAccess.create_temp("pawl")
		if _temporary_folder == null:
			return _fail("no temporary folder can be made. Set a data_folder.")
	var native: RefCounted = PawlLibrary.native().call(&"serve", source.options.merged(_options()))
	if native == null:
		return _fail(PawlLibrary.last_message())
	var ports: Dictionary = native.call(&"ports")
	bound_port = ports["port"]
	bound_http_port = ports["http_port"]
	room = PawlRoom.new(native)
	started.emit()
	return OK


## Finishes the tick, syncs the journal and says goodbye to the clients. It also happens as the node
## leaves the tree.
func stop() -> void:
	_start_is_due = false
	var running: PawlRoom = room
	room = null
	bound_port = 0
	bound_http_port = 0
	if running != null:
		running.close()
	_temporary_folder = null


## A ticket for [member PawlClient.ticket], signed with [member secret]. Empty after an error.
func sign_ticket(
	player_name: String,
	team: int = 0,
	role: PawlPlayer.Role = PawlPlayer.Role.PLAYER,
	valid_seconds: int = 3600
) -> String:
	var problem: String = PawlLibrary.problem()
	if not problem.is_empty():
		push_error("Pawl cannot sign a ticket: ", problem)
		return ""
	var options: Dictionary = {
		"secret": secret,
		"player": player_name,
		"team": team,
		"role": role,
		"valid_seconds": valid_seconds,
	}
	return PawlLibrary.invoke(PawlLibrary.native(), &"sign_ticket", [options], "")


func _options() -> Dictionary:
	var folder: String = data_folder
	if _temporary_folder != null:
		folder = _temporary_folder.get_current_dir()
	return {
		"host": host,
		"port": port,
		"http_port": http_port,
		"data_folder": ProjectSettings.globalize_path(folder),
		"secret": secret,
		"insecure": insecure,
		"tls_certificate": ProjectSettings.globalize_path(tls_certificate),
		"tls_key": ProjectSettings.globalize_path(tls_key),
	}


func _fail(message: String) -> Error:
	stop()
	push_error("Pawl cannot serve: ", message)
	failed.emit(message)
	return FAILED


func _on_frame() -> void:
	if _start_is_due and autostart:
		start()
	_start_is_due = false
	if room != null:
		room.flush()
