extends Node2D
## Joins the server. After `--`, `--offline` plays with none, and `--address=HOST:PORT` names one.

@onready var _client: PawlClient = $PawlClient
@onready var _status: Label = $Status


func _ready() -> void:
	for argument: String in OS.get_cmdline_user_args():
		if argument == "--offline":
			_client.offline = true
		elif argument.begins_with("--address="):
			_client.address = argument.trim_prefix("--address=")
	_client.connected.connect(_on_connected)
	_client.disconnected.connect(_on_disconnected)
	_client.failed.connect(_status.set_text)


func _on_connected(player_id: int) -> void:
	_status.text = "You are player %d. The arrow keys run, and space jumps." % player_id


func _on_disconnected(message: String, _reason: String, retrying: bool) -> void:
	_status.text = message + (". Trying again." if retrying else "")
