extends RefCounted
## Keeps what a client's signals say.

var hashes: Dictionary[int, int] = {}
var events: Array[PawlEvent] = []
var signals: Array[PawlEvent] = []
var breaks: Array[PawlEvent] = []
var messages: Array[PawlMessage] = []
var replies: Array[PawlReply] = []
var spawned: Array[int] = []
var removed: Array[int] = []
## The message, the reason and whether it retries.
var disconnections: Array[Array] = []
var results: Array = []
var loaded_ticks: Array[int] = []
var connections: int = 0
var desyncs: int = 0


func _init(client: PawlClient) -> void:
	client.tick_verified.connect(_on_tick_verified)
	client.event_occurred.connect(_keep.bind(events))
	client.rules_signaled.connect(_keep.bind(signals))
	client.joint_broke.connect(_keep.bind(breaks))
	client.message_received.connect(_keep.bind(messages))
	client.command_applied.connect(_keep.bind(replies))
	client.command_refused.connect(_keep.bind(replies))
	client.body_spawned.connect(_keep.bind(spawned))
	client.body_removed.connect(_keep.bind(removed))
	client.match_finished.connect(_keep.bind(results))
	client.disconnected.connect(_on_disconnected)
	client.connected.connect(_count.bind(&"connections").unbind(1))
	client.loaded.connect(_keep.bind(loaded_ticks))
	client.desynced.connect(_count.bind(&"desyncs").unbind(3))


func _keep(item: Variant, list: Array) -> void:
	list.append(item)


func _count(counter: StringName) -> void:
	set(counter, get(counter) + 1)


func _on_tick_verified(tick: int, world_hash: int) -> void:
	hashes[tick] = world_hash


func _on_disconnected(message: String, reason: String, retrying: bool) -> void:
	disconnections.append([message, reason, retrying])
