extends SceneTree
## Compiles every script of the project with the analyser's warnings as errors.

## Matters of taste: this code infers types, and drops what append() returns.
const ALLOWED: PackedStringArray = ["inferred_declaration", "return_value_discarded"]
const WARNINGS := "debug/gdscript/warnings/"
const ERROR := 2


func _initialize() -> void:
	if "configure" in OS.get_cmdline_user_args():
		_configure()
	else:
		quit(_count_flawed("res://"))


## The analyser reads its settings as Godot starts.
func _configure() -> void:
	for property in ProjectSettings.get_property_list():
		var setting: String = property["name"]
		if setting.begins_with(WARNINGS) and property["type"] == TYPE_INT:
			if setting.trim_prefix(WARNINGS) not in ALLOWED:
				ProjectSettings.set_setting(setting, ERROR)
	quit(ProjectSettings.save())


func _count_flawed(folder: String) -> int:
	var flawed := 0
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			var script := load(folder.path_join(file)) as GDScript
			flawed += 0 if script != null and script.get_instance_base_type() != &"" else 1
	for inner in DirAccess.get_directories_at(folder):
		flawed += _count_flawed(folder.path_join(inner))
	return flawed
