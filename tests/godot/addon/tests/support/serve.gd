extends Node
## A `pawl serve` on loopback, which ends with this node or with Godot.

var program: String
var data: String
var arguments: PackedStringArray
## After the first start it keeps its port.
var port: int = 0

var _process_and_pipes: Dictionary = {}


func _exit_tree() -> void:
	kill()


func start() -> void:
	var command: PackedStringArray = ["--pdeathsig", "KILL", program, "serve", "--json"]
	command.append_array(["--port", str(port), "--http-port", "0", "--data", data])
	command.append_array(["--log-level", "error", "--threads", "1"])
	_process_and_pipes = OS.execute_with_pipe("setpriv", command + arguments)
	var output: FileAccess = _process_and_pipes["stdio"]
	var greeting: Dictionary = JSON.parse_string(output.get_line())
	port = greeting["port"]


func kill() -> void:
	if not _process_and_pipes.is_empty():
		var id: int = _process_and_pipes["pid"]
		OS.kill(id)
	_process_and_pipes = {}
