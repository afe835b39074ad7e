class_name PawlGame
extends PawlWorld
## The world as [PawlRules] see it, and their means to act on it.
##
## It has this tick's input applied, and all that the rules have commanded so far. It works only
## until [method PawlRules._before_step] returns.


## The events of the last step: all of them, or those of one [enum PawlEvent.Type].
func events(type: int = -1) -> Array[PawlEvent]:
	var found: Array[PawlEvent] = []
	for fields: Dictionary in _ask(&"events", [], []):
		if type < 0 or fields["type"] == type:
			found.append(PawlRecord.filled(PawlEvent.new(), fields))
	return found


## The messages that were posted in this tick.
func messages() -> Array[PawlMessage]:
	var found: Array[PawlMessage] = []
	for fields: Dictionary in _ask(&"messages", [], []):
		found.append(PawlRecord.filled(PawlMessage.new(), fields))
	return found


## Applies a command from [PawlCommand], or a raw one, at once and as the host. A refusal also goes
## to the room's log. What it creates has the same id in a prediction as on the server.
func command(raw: Dictionary) -> PawlReply:
	var json: PawlJson = PawlJson.of_command(raw)
	var reply: PawlReply = PawlReply.new()
	if not json.error.is_empty():
		reply.code = "invalid"
		reply.message = json.error
	else:
		var created: Variant = _native.call(&"command", json.text)
		reply.ok = created != null
		if not reply.ok:
			var failure: Dictionary = PawlLibrary.last_failure()
			reply.code = failure["name"]
			reply.message = failure["message"]
		elif created != 0:
			reply.created = [created]
	if not reply.ok:
		print_line("a command was refused: " + reply.message)
	return reply


## The next spawn id of a player, or of the host, for a body that a batch must refer to.
func new_id(owner: int = 0) -> int:
	return _ask(&"new_id", [owner], 0)


## From 0 up to 1. The stream follows from the world's seed and the tick, so clients predict it.
func random() -> float:
	return _ask(&"random", [], 0.0)


## A line for the room's log. A prediction prints nothing.
func print_line(line: String) -> void:
	_ask(&"log", [line])


## Pauses the room after this tick, with this message. A prediction goes on without the rules.
func fail(message: String) -> void:
	_ask(&"fail", [message])


## Ends a player's visit, and with [param ban] all later ones. A prediction ignores it.
func kick(player_id: int, reason: String = "", ban: bool = false) -> void:
	_ask(&"kick", [player_id, reason, ban])


## Makes this tick the match's last. Clients get the result in [signal PawlClient.match_finished].
func finish(result: Variant) -> void:
	var json: PawlJson = PawlJson.of_value(result)
	if json.error.is_empty():
		_ask(&"finish", [json.text])
	else:
		fail("the match's result cannot be sent: " + json.error)
