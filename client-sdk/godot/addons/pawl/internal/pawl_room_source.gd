class_name PawlRoomSource
extends RefCounted
## Gathers what a new room is made from, as native options.

## The scene and the rules, if there is no [member error].
var options: Dictionary = {"scene": "", "scene_name": "", "lua": "", "lua_name": ""}
## Why there can be no room.
var error: String = ""


## [param level] is a [Node] or null. It has no type, since a freed node would be a script error.
func _init(level: Variant, scene_file: String, rules: PawlRules, lua_file: String) -> void:
	if is_instance_valid(level) and not scene_file.is_empty():
		error = "give a level or a scene_file, and not both."
	elif rules != null and not lua_file.is_empty():
		error = "give rules or a lua_rules_file, and not both."
	elif is_instance_valid(level):
		var root: Node = level
		_export(root)
	elif typeof(level) == TYPE_OBJECT and scene_file.is_empty():
		error = "the level has been freed. Set another."
	_read("scene", scene_file)
	_read("lua", lua_file)
	options.merge(PawlRules.native_options(rules))


## The native library cannot open a path that is within an exported game's pack. So this copies a
## resource to a temporary file, which lasts as long as the [FileAccess] added to [param keep].
static func path_on_disk(path: String, keep: Array[FileAccess]) -> String:
	path = ResourceUID.ensure_path(path)
	if not path.begins_with("res://") or not FileAccess.file_exists(path):
		return ProjectSettings.globalize_path(path)
	var copy: FileAccess = FileAccess.create_temp(FileAccess.WRITE, "pawl")
	if copy == null:
		return ProjectSettings.globalize_path(path)
	copy.store_buffer(FileAccess.get_file_as_bytes(path))
	copy.flush()
	keep.append(copy)
	return copy.get_path_absolute()


func _export(level: Node) -> void:
	PawlLevelBinding.hold_still(level)
	var result: PawlLevel.Result = PawlLevel.to_scene(level, PawlUnits.pixels_per_meter)
	for warning: String in result.warnings:
		push_warning("Pawl: ", warning)
	if not result.errors.is_empty():
		error = "the level cannot be exported:\n" + "\n".join(result.errors)
	options["scene"] = result.json
	options["scene_name"] = String(level.name)


func _read(key: String, file: String) -> void:
	if file.is_empty() or not error.is_empty():
		return
	var path: String = ResourceUID.ensure_path(file)
	if not FileAccess.file_exists(path):
		error = (
			"there is no file %s. An exported game has it only if " % path
			+ "the preset's filter for non-resource files includes it."
		)
		return
	var bytes: PackedByteArray = FileAccess.get_file_as_bytes(path)
	var is_utf16: bool = bytes.slice(0, 2).hex_encode() in ["fffe", "feff"]
	options[key] = bytes.get_string_from_utf16() if is_utf16 else bytes.get_string_from_utf8()
	options[key + "_name"] = path.get_file()
	if options[key] == "":
		error = "%s is empty, or cannot be read." % path
