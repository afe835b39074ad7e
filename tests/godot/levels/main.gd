extends SceneTree
## Runs each method whose name starts with "test_", in each file whose name ends in "_test.gd".

const Suite := preload("suite.gd")


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var cases := 0
	var failed := 0
	await physics_frame
	for file in DirAccess.get_files_at("res://"):
		if not file.ends_with("_test.gd"):
			continue
		var script := load(file) as GDScript
		for method in script.get_script_method_list():
			var case: String = method["name"]
			if not case.begins_with("test_") or arguments[1] not in case + file:
				continue
			var suite: Suite = script.new()
			suite.start(self, arguments[0])
			await suite.call(case)
			suite.level.free()
			cases += 1
			if suite.checks == 0 or not suite.failures.is_empty():
				failed += 1
				print("FAILED %s, %d of %d checks" % [case, suite.failures.size(), suite.checks])
				print("  ", "\n  ".join(suite.failures.slice(0, 8)))
			else:
				print("ok %s, %d checks" % [case, suite.checks])
	print("%d of %d cases failed." % [failed, cases])
	quit(1 if failed > 0 or cases == 0 else 0)
