extends SceneTree
## Runs each test_ method of the scripts in cases/. Its arguments are the pawl program, a folder for
## its files, and a word that a test's name must have.

const Case := preload("support/case.gd")
const ErrorLog := preload("support/error_log.gd")


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var errors: ErrorLog = ErrorLog.new()
	OS.add_logger(errors)
	await process_frame
	var ran: int = 0
	var failed: int = 0
	for file: String in ResourceLoader.list_directory("res://tests/cases"):
		var script: GDScript = load("res://tests/cases/" + file)
		for method: Dictionary in script.get_script_method_list():
			var test: String = method["name"]
			if not test.begins_with("test_") or not test.contains(arguments[2]):
				continue
			var case: Case = script.new()
			case.errors = errors
			case.program = arguments[0]
			case.folder = arguments[1].path_join(test)
			root.add_child(case)
			await case.call(test)
			var checks: int = case.checks
			await process_frame
			case.free()
			var passed: bool = errors.take().is_empty() and checks > 0
			print("%s %s (%d checks)" % ["ok    " if passed else "FAILED", test, checks])
			ran += 1
			failed += 0 if passed else 1
	OS.remove_logger(errors)
	print("%d of %d tests passed" % [ran - failed, ran])
	quit(0 if ran > 0 and failed == 0 else 1)
