extends SceneTree
## The export as a command, for builds.

const Level := preload("pawl_level.gd")
const USAGE := """usage: godot --headless --script addons/pawl/level/export.gd -- LEVEL OUTPUT
  --pixels-per-meter=N  in place of the project's pawl/pixels_per_meter
  --strict              a warning is an error
Relative paths start at the project's folder."""

enum Status { EXPORTED, FAILED, BAD_USAGE }


func _initialize() -> void:
	quit(_run(OS.get_cmdline_user_args()))


func _run(arguments: PackedStringArray) -> Status:
	var paths: PackedStringArray = []
	var pixels_per_meter := Level.project_scale()
	var strict := false
	for argument in arguments:
		var number := argument.trim_prefix("--pixels-per-meter=")
		if argument == "--strict":
			strict = true
		elif number != argument and number.is_valid_float():
			pixels_per_meter = number.to_float()
		elif argument.begins_with("--"):
			printerr("pawl: cannot read the option %s\n%s" % [argument, USAGE])
			return Status.BAD_USAGE
		else:
			paths.append(argument)
	if paths.size() != 2 or paths[1].get_extension().to_lower() != "json":
		printerr("pawl: give a level, and an output whose name ends in .json\n", USAGE)
		return Status.BAD_USAGE
	return _export(paths[0], paths[1], pixels_per_meter, strict)


func _export(level: String, output: String, pixels_per_meter: float, strict: bool) -> Status:
	var packed := load(level) as PackedScene if ResourceLoader.exists(level) else null
	var scene := packed.instantiate() if packed != null else null
	if scene == null:
		printerr("pawl: %s: error: it is not a scene that Godot can load" % level)
		return Status.FAILED
	var result := Level.save(scene, pixels_per_meter, output, strict)
	scene.free()
	for warning in result.warnings:
		printerr("pawl: %s: warning: %s" % [level, warning])
	for error in result.errors:
		printerr("pawl: %s: error: %s" % [level, error])
	return Status.EXPORTED if result.errors.is_empty() else Status.FAILED
