class_name PawlRoom
extends RefCounted
## A room that this process hosts: [member PawlClient.offline_room] or [member PawlServer.room].

## A command from [method send] was applied or refused.
signal replied(reply: PawlReply)
## A line of the room's log, at a level from 0 for debug to 3 for error.
signal logged(level: int, text: String)

const _WARNING: int = 2
const _ERROR: int = 3

var _native: RefCounted


func _init(native: RefCounted = null) -> void:
	_native = native


## Queues a command as the host, who may do anything. Gives its number, or -1 after an error.
func send(command: Dictionary) -> int:
	var json: PawlJson = PawlJson.of_command(command)
	if not json.error.is_empty():
		push_error("Pawl: the command cannot be sent: %s." % json.error)
		return -1
	return PawlLibrary.invoke(_native, &"submit", [json.text], -1)


## Null once the room is closed.
func status() -> PawlRoomStatus:
	return PawlRecord.filled(PawlRoomStatus.new(), PawlLibrary.invoke(_native, &"status"))


## Calls [param reader] with the room's own [PawlWorld], and gives its result. That world works only
## until the call returns.
func read(reader: Callable) -> Variant:
	return PawlLibrary.invoke(_native, &"read", [_lend.bind(reader)])


## Resuming also restarts rules that have failed.
func set_paused(paused: bool) -> void:
	PawlLibrary.invoke(_native, &"set_paused", [paused])


## Takes up to a million ticks of a paused room at once.
func step(ticks: int = 1) -> void:
	PawlLibrary.invoke(_native, &"step", [ticks])


## Emits the signals that are due, and prints the log. The room's node calls it once a frame.
func flush() -> void:
	for fields: Dictionary in PawlLibrary.invoke(_native, &"replies", [], []):
		replied.emit(PawlRecord.filled(PawlReply.new(), fields))
	for line: Dictionary in PawlLibrary.invoke(_native, &"take_log", [], []):
		if line["level"] == _ERROR:
			push_error("Pawl: ", line["text"])
		elif line["level"] == _WARNING:
			printerr("Pawl: ", line["text"])
		else:
			print("Pawl: ", line["text"])
		logged.emit(line["level"], line["text"])


## Ends the room, and waits for its rules to return. The room's node calls it as it stops.
func close() -> void:
	PawlLibrary.invoke(_native, &"close")
	flush()
	_native = null


## For [PawlClient]: a native client of this offline room, or null.
func join(options: Dictionary) -> RefCounted:
	return _native.call(&"join", options)


## False after [method close].
func is_open() -> bool:
	return _native != null


static func _lend(native: RefCounted, _tick: int, reader: Callable) -> Variant:
	return reader.call(PawlWorld.new(native))
