extends Logger
## Collects Godot's errors and warnings, from any thread.

var _mutex: Mutex = Mutex.new()
var _errors: PackedStringArray = []


func take() -> PackedStringArray:
	_mutex.lock()
	var taken: PackedStringArray = _errors
	_errors = []
	_mutex.unlock()
	return taken


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	_mutex.lock()
	_errors.append(code + rationale)
	_mutex.unlock()
