class_name PawlRules
extends Resource
## A game's rules in GDScript, which turn input into commands.
##
## Extend it, and give the same rules to the [PawlServer] and to each [PawlClient]. The server's
## commands are what counts, so rules that differ cost a correction, and never a desync.
## [br][br]
## [b]Keep no state in them[/b], since a client runs a tick again after each correction. Keep it in
## the world, as values and bodies' data. Exported properties that never change are fine.
## [br][br]
## [b]Touch no node, and do not await[/b], since a server calls them from its own threads.


## Override this. It runs before each step, in the room and in each client's prediction.
func _before_step(_game: PawlGame) -> void:
	pass


## Override this to allow a client's commands. It runs only in the room, and never sees input.
## [param _operations] are raw commands, with ids as [code][player, counter][/code]. Unless it is
## overridden it allows only messages, so that players can do nothing but give input and talk.
func _allows(_world: PawlWorld, _player: int, _operations: Array) -> bool:
	for operation: Dictionary in _operations:
		if operation["op"] != "post_message":
			return false
	return true


## For the add-on's own scripts: the native options for these rules. The Callables keep them alive.
static func native_options(rules: PawlRules) -> Dictionary:
	if rules == null:
		return {}
	return {"before_step": _run_step.bind(rules), "veto": _run_veto.bind(rules)}


static func _run_step(native: RefCounted, _tick: int, rules: PawlRules) -> void:
	rules._before_step(PawlGame.new(native))


# A script error makes _allows give false, so a broken check refuses.
static func _run_veto(native: RefCounted, json: String, rules: PawlRules) -> Variant:
	var command: Dictionary = JSON.parse_string(json)
	var player: int = command["player"]
	var operations: Array = command["operations"]
	if rules._allows(PawlWorld.new(native), player, operations):
		return ""
	return "the rules do not allow it: see PawlRules._allows"
