class_name PawlClient
extends Node
## Joins a Pawl room, or runs one offline, and keeps a verified copy of its world.
##
## It predicts, reconnects and polls by itself. Add a [PawlInput] to play, and a [PawlSpawner] to
## see the bodies. Its properties take effect when it starts. Online, it goes on while the scene
## tree is paused; offline, the room pauses too.

## The room has let this client in. It comes again after each reconnection.
signal connected(player_id: int)
## The connection has ended, or could not be made. Unless it is [param retrying], that is final.
## [param reason] is the server's, such as "unauthorized", and is empty if it gave none.
signal disconnected(message: String, reason: String, retrying: bool)
## [method start] failed, as for a missing library or a bad scene. The message says what to do.
signal failed(message: String)
## The world is new: on joining, after a long absence, and after a desync.
signal loaded(tick: int)
## A body is drawn for the first time. A predicted one does not come again when it is confirmed.
signal body_spawned(id: int)
## A body is gone for certain. One whose name or tag changes is removed and spawned again.
signal body_removed(id: int)
## A body of [member confirmed_world] is new, or has new settings, data or tiles.
signal body_changed(id: int)
## Any event. A predicted one comes again, as confirmed or cancelled: see [method PawlEvent.is_new].
signal event_occurred(event: PawlEvent)
## The events of [constant PawlEvent.JOINT_BREAK]. Each has the name and tag of its joint.
signal joint_broke(event: PawlEvent)
## The events of [constant PawlEvent.SIGNAL], which rules make for sounds and effects.
signal rules_signaled(event: PawlEvent)
## A game message. These are never predicted.
signal message_received(message: PawlMessage)
## A command from [method send] was applied.
signal command_applied(reply: PawlReply)
## A command from [method send] was refused. With nothing connected to this, it is a warning.
signal command_refused(reply: PawlReply)
## The rules have ended the match. [signal disconnected] follows.
signal match_finished(result: Variant)
## This client has computed the same hash as the server, for one more tick.
signal tick_verified(tick: int, world_hash: int)
## It has computed another. It loads the world again by itself.
signal desynced(tick: int, entity: String, field: String)
## It is about to send what has been set: the time to give input.
signal polling
## It has stopped, and has no world.
signal stopped

const _GROUP: StringName = &"pawl_clients"
const _BODY: int = 0
const _JOINT: int = 1

enum _Notice { CONNECTED, DISCONNECTED, LOADED, REPLY, EVENT, MESSAGE, CHANGE, DESYNC }

## Starts on its first frame in the tree, so any [code]_ready[/code] can still set it up.
@export var autostart: bool = true
## Runs the room in this process, from the properties under Offline Room.
@export var offline: bool = false
## Rules in GDScript, to predict with and to run offline. A room's Lua rules need nothing here.
@export var rules: PawlRules

@export_group("Connection")
## "host", "host:port" or "[IPv6]:port".
@export var address: String = "127.0.0.1:7400"
@export var room: String = "main"
## Empty for a guest. A ticket has its own name, team and highest role.
@export var player_name: String = ""
@export var team: int = 0
@export var role: PawlPlayer.Role = PawlPlayer.Role.PLAYER
@export var tls: bool = false
## The certificates to trust, as PEM, in place of the system's. It turns TLS on.
@export_file_path("*.pem", "*.crt") var tls_ca_file: String = ""
## The name that the server's certificate must have, if that is not its host. It turns TLS on.
@export var tls_server_name: String = ""
## Uses datagrams beside TCP if the server offers them, so that a lost packet holds nothing up.
@export var datagrams: bool = true
## How long to keep trying after the connection is lost.
@export_range(0.0, 600.0, 1.0, "or_greater", "suffix:s") var reconnect_seconds: float = 60.0

@export_group("Prediction")
## Shows this player's input at once, and corrects it if the server disagrees.
@export var predict: bool = true
## How many ticks of the round trip to hide by predicting, before input is delayed.
@export_range(0, 60) var rollback_ticks: int = 8
@export_range(0, 60) var max_input_delay_ticks: int = 4
## A correction fades over about this many ticks.
@export_range(0.0, 30.0) var smoothing_ticks: float = 4.0
## A correction of more than this shows at once.
@export_range(0.0, 1000.0, 1.0, "or_greater", "suffix:px") var snap_distance: float = 300.0
## Rounds the aim, in metres, to this many binary places, which saves bandwidth. 0 leaves it exact.
@export_range(0, 20) var aim_fraction_bits: int = 10

@export_group("Offline Room")
## A level of Godot's own bodies, which is exported as it starts.
@export var level: Node:
	set(value):
		level = value
		PawlLevelBinding.hold_still(level)
## Or a Pawl scene.
@export_file_path("*.json") var scene_file: String = ""
## Rules in Lua, in place of [member rules].
@export_file_path("*.lua") var lua_rules_file: String = ""

## What a server with a secret asks for. It is not exported, so that no scene is saved with one.
## Setting it while connected renews it for later reconnections.
var ticket: String = "":
	set(value):
		ticket = value
		PawlLibrary.invoke(_native, &"set_ticket", [value])
## This client's player, from [signal connected] on. It is 0 for a spectator.
var player_id: int = 0
## The world that is drawn: with [member predict], some ticks ahead of [member confirmed_world].
var world: PawlWorld = PawlWorld.new()
## The world at the last verified tick.
var confirmed_world: PawlWorld = PawlWorld.new()
## The room that this client runs while it is offline, or null.
var offline_room: PawlRoom

var _native: RefCounted
var _bodies: PawlBodyTracker = PawlBodyTracker.new()
var _temporary_files: Array[FileAccess] = []
var _start_is_due: bool = false
var _is_online: bool = false
var _rules_error: String = ""
## The name and tag of each joint that the last poll removed, which no world may know any longer.
var _removed_joints: Dictionary[int, PackedStringArray] = {}


func _init() -> void:
	add_to_group(_GROUP)
	_bodies.spawned.connect(body_spawned.emit)
	_bodies.removed.connect(body_removed.emit)


func _enter_tree() -> void:
	_start_is_due = _native == null
	PawlLevelBinding.hold_still_when_built(self)
	# This comes before every _process, and while the tree is paused too.
	get_tree().process_frame.connect(_on_frame)


func _exit_tree() -> void:
	get_tree().process_frame.disconnect(_on_frame)
	stop()


## The client for a node that was given none: its nearest such ancestor, or else the tree's only
## one. If there is neither, that is an error, and this gives null.
static func nearest(node: Node) -> PawlClient:
	var ancestor: Node = node.get_parent()
	while ancestor != null:
		if ancestor is PawlClient:
			return ancestor
		ancestor = ancestor.get_parent()
	var all: Array[Node] = node.get_tree().get_nodes_in_group(_GROUP)
	if all.size() == 1:
		return all[0]
	push_error("Pawl: set the client of %s: the tree has %d." % [node.get_path(), all.size()])
	return null


## Begins to connect, or starts the offline room, after stopping if need be. An address that does
## not answer shows later, as [signal disconnected].
func start() -> Error:
	stop()
	var problem: String = PawlLibrary.problem()
	if not problem.is_empty():
		return _fail(problem)
	_is_online = not offline
	if _is_online:
		var native: RefCounted = PawlLibrary.native().call(&"dial", address, _options())
		return _begin(native)
	var source: PawlRoomSource = PawlRoomSource.new(level, scene_file, rules, lua_rules_file)
	if not source.error.is_empty():
		return _fail(source.error)
	var hosted: RefCounted = PawlLibrary.native().call(&"host_offline", source.options)
	if hosted == null:
		return _fail(PawlLibrary.last_message())
	offline_room = PawlRoom.new(hosted)
	return _begin(offline_room.join(_options()))


## Joins the [member offline_room] of another client, as a second player at the same screen.
func join_offline(host: PawlClient) -> Error:
	stop()
	if host.offline_room == null:
		return _fail("%s has no offline room to join. Start it first." % host.name)
	_is_online = false
	return _begin(host.offline_room.join(_options()))


## Leaves the room, and removes every body. It also happens as the node leaves the tree.
func stop() -> void:
	_start_is_due = false
	var was_started: bool = _native != null
	var hosted: PawlRoom = offline_room
	_native = null
	offline_room = null
	player_id = 0
	world = PawlWorld.new()
	confirmed_world = PawlWorld.new()
	_temporary_files.clear()
	_bodies.end()
	if hosted != null:
		hosted.close()
	if was_started:
		stopped.emit()


## The phase, the round trip and more.
func status() -> PawlStatus:
	return PawlRecord.filled(PawlStatus.new(), PawlLibrary.invoke(_native, &"status", [], {}))


## Whether it is connected and has caught up with the room.
func is_live() -> bool:
	return status().phase == PawlStatus.Phase.LIVE


## Queues a command from [PawlCommand], or a raw one, which is in metres with y up. Gives the number
## that its reply will carry, or -1 after an error.
func send(command: Dictionary) -> int:
	var json: PawlJson = PawlJson.of_command(command)
	var error: String = "the client has not started" if _native == null else json.error
	if not error.is_empty():
		push_error("Pawl: the command cannot be sent: %s." % error)
		return -1
	return PawlLibrary.invoke(_native, &"submit", [json.text], -1)


## An id for something that later commands refer to before its reply has come. Use such ids in the
## order in which they were made.
func new_id() -> int:
	return PawlLibrary.invoke(_native, &"new_id", [], 0)


## Holds one of 16 controls at a value from -1 to 1.
func set_control(channel: int, value: float) -> void:
	PawlLibrary.invoke(_native, &"set_control", [channel, value])


## Holds or releases one of 16 buttons. Each press counts once, however short it is.
func set_button(button: int, down: bool) -> void:
	PawlLibrary.invoke(_native, &"set_button", [button, down])


## A point or a direction, in pixels. Lua rules get it in metres, with y up.
func set_aim(aim: Vector2) -> void:
	PawlLibrary.invoke(_native, &"set_aim", [aim])


## Up to 16 bytes for the rules, such as the chosen weapon.
func set_input_data(data: PackedByteArray) -> void:
	PawlLibrary.invoke(_native, &"set_input_data", [data])


## The bodies that have been spawned and not removed.
func spawned_bodies() -> PackedInt64Array:
	return _bodies.labels.keys()


## The name of one of [method spawned_bodies]. Unlike [member world], it knows one that is drawn for
## a moment after its removal.
func body_name(id: int) -> String:
	return _bodies.labels[id][0] if _bodies.labels.has(id) else ""


## The same for its tag.
func body_tag(id: int) -> String:
	return _bodies.labels[id][1] if _bodies.labels.has(id) else ""


## Where to draw a body in this frame, or the identity if it is not drawn.
func body_transform(id: int) -> Transform2D:
	var pose: Variant = _bodies.pose(id)
	return Transform2D.IDENTITY if pose == null else pose


## Gives a node in the tree a body's global position and rotation on every frame, and hides it while
## the body is not there. [param offset] places it in the body's frame. It ends when the node leaves
## the tree.
func follow(node: Node2D, id: int, offset: Transform2D = Transform2D.IDENTITY) -> void:
	_bodies.follow(node, id, offset)


## Ends [method follow].
func unfollow(node: Node2D) -> void:
	_bodies.unfollow(node)


func _options() -> Dictionary:
	var options: Dictionary = {
		"room": room,
		"ticket": ticket,
		"player_name": player_name,
		"team": team,
		"role": role,
		"tls": tls,
		"tls_ca_file": PawlRoomSource.path_on_disk(tls_ca_file, _temporary_files),
		"tls_server_name": tls_server_name,
		"reconnect_micros": int(minf(reconnect_seconds, 1e9) * 1e6),
		"datagrams": datagrams,
		"predict": predict,
		"rollback_ticks": rollback_ticks,
		"max_input_delay_ticks": max_input_delay_ticks,
		"smoothing_ticks": smoothing_ticks,
		"snap_distance": snap_distance,
		"aim_fraction_bits": aim_fraction_bits,
	}
	return options.merged(PawlRules.native_options(rules if predict else null))


func _begin(native: RefCounted) -> Error:
	if native == null:
		return _fail(PawlLibrary.last_message())
	var predicted: RefCounted = native.call(&"world", true)
	var confirmed: RefCounted = native.call(&"world", false)
	_native = native
	_rules_error = ""
	world = PawlWorld.new(predicted)
	confirmed_world = PawlWorld.new(confirmed)
	_bodies.begin(native)
	return OK


func _fail(message: String) -> Error:
	stop()
	push_error("Pawl cannot start: ", message)
	failed.emit(message)
	return FAILED


func _on_frame() -> void:
	if _start_is_due and autostart:
		start()
	_start_is_due = false
	if _native != null and (_is_online or can_process()):
		polling.emit()
		_poll(_native)


# Any signal's handler may stop or restart this client, which changes _native.
func _poll(native: RefCounted) -> void:
	var news: Dictionary = PawlLibrary.invoke(native, &"poll", [], {"notices": [], "verified": []})
	_removed_joints.clear()
	for notice: Dictionary in news["notices"]:
		if notice["kind"] == _Notice.CHANGE and notice["entity"] == _JOINT and notice["removed"]:
			_removed_joints[notice["subject"]] = PackedStringArray([notice["name"], notice["tag"]])
	for notice: Dictionary in news["notices"]:
		if _native == native:
			_announce(notice)
	var verified: PackedInt64Array = news["verified"]
	for index: int in range(0, verified.size(), 2):
		if _native == native:
			tick_verified.emit(verified[index], verified[index + 1])
	# While there is no world, as after a desync, the bodies stay where they were.
	if _native == native and confirmed_world.is_loaded():
		_report_rules_error()
		_bodies.update(world, confirmed_world)
	if offline_room != null:
		offline_room.flush()


func _report_rules_error() -> void:
	var fields: Dictionary = PawlLibrary.invoke(_native, &"status")
	if fields["rules_error"] != _rules_error:
		_rules_error = fields["rules_error"]
		if not _rules_error.is_empty():
			push_warning("Pawl: the rules failed in prediction: ", _rules_error)


func _announce(notice: Dictionary) -> void:
	match notice["kind"]:
		_Notice.CONNECTED:
			player_id = notice["player"]
			connected.emit(player_id)
		_Notice.DISCONNECTED:
			_announce_disconnection(notice)
		_Notice.LOADED:
			_bodies.note_load()
			loaded.emit(notice["tick"])
		_Notice.REPLY:
			_announce_reply(PawlRecord.filled(PawlReply.new(), notice) as PawlReply)
		_Notice.EVENT:
			_announce_event(PawlRecord.filled(PawlEvent.new(), notice) as PawlEvent)
		_Notice.MESSAGE:
			message_received.emit(PawlRecord.filled(PawlMessage.new(), notice))
		_Notice.CHANGE when notice["entity"] == _BODY:
			var id: int = notice["subject"]
			var removed: bool = notice["removed"]
			_bodies.note_change(id, removed, [notice["name"], notice["tag"]])
			if not removed:
				body_changed.emit(id)
		_Notice.DESYNC:
			desynced.emit(notice["tick"], notice["name"], notice["field"])


func _announce_disconnection(notice: Dictionary) -> void:
	if notice["reason"] == "finished":
		var result: PackedByteArray = notice["result"]
		match_finished.emit(PawlJson.parse(result))
	elif not notice["retrying"] and not disconnected.has_connections():
		push_warning("Pawl: disconnected: ", notice["message"])
	disconnected.emit(notice["message"], notice["reason"], notice["retrying"])


func _announce_reply(reply: PawlReply) -> void:
	if reply.ok:
		command_applied.emit(reply)
	elif command_refused.has_connections():
		command_refused.emit(reply)
	else:
		push_warning("Pawl: a command was refused: ", reply.message)


func _label_of_joint(id: int) -> PackedStringArray:
	if _removed_joints.has(id):
		return _removed_joints[id]
	var source: PawlWorld = confirmed_world if confirmed_world.joint(id) != null else world
	return [source.name_of(id), source.tag_of(id)]


func _announce_event(event: PawlEvent) -> void:
	if event.type == PawlEvent.Type.JOINT_BREAK:
		var label: PackedStringArray = _label_of_joint(event.subject)
		event.name = label[0]
		event.tag = label[1]
	event_occurred.emit(event)
	if event.type == PawlEvent.Type.JOINT_BREAK:
		joint_broke.emit(event)
	elif event.type == PawlEvent.Type.SIGNAL:
		rules_signaled.emit(event)
