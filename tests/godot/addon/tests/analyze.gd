extends SceneTree
## With `configure`, makes the analyser's warnings errors, in add-ons too. Without, compiles every
## script of the project. They are two runs because the analyser reads its settings as Godot starts.

## A constant that names a script infers its type, and what append() returns is dropped.
const ALLOWED: PackedStringArray = ["inferred_declaration", "return_value_discarded"]
const WARNINGS: String = "debug/gdscript/warnings/"
const ERROR: int = 2
const INCLUDE: int = 1


func _initialize() -> void:
	if "configure" not in OS.get_cmdline_user_args():
		quit(mini(_count_flawed("res://"), 1))
		return
	for property: Dictionary in ProjectSettings.get_property_list():
		var setting: String = property["name"]
		var is_warning: bool = setting.begins_with(WARNINGS) and property["type"] == TYPE_INT
		if is_warning and setting.trim_prefix(WARNINGS) not in ALLOWED:
			ProjectSettings.set_setting(setting, ERROR)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {"res://addons": INCLUDE})
	quit(ProjectSettings.save())


func _count_flawed(folder: String) -> int:
	var flawed: int = 0
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			var script: GDScript = load(folder.path_join(file))
			flawed += 0 if script != null and script.get_instance_base_type() != &"" else 1
	for inner: String in DirAccess.get_directories_at(folder):
		flawed += _count_flawed(folder.path_join(inner))
	return flawed
