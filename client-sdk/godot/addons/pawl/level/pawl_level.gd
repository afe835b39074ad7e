@tool
class_name PawlLevel
extends RefCounted
## Turns a level made of Godot's own bodies, shapes, joints and tile maps into a Pawl scene.

const Areas := preload("areas.gd")
const Bodies := preload("bodies.gd")
const Draft := preload("draft.gd")
const Joints := preload("joints.gd")
const Place := preload("place.gd")
const SceneText := preload("scene_text.gd")
const Survey := preload("survey.gd")
const Text := preload("text.gd")
const TileMaps := preload("tile_maps.gd")
const World := preload("world.gd")

const SCALE_SETTING := "pawl/pixels_per_meter"
const DEFAULT_SCALE := 100.0


## What an export made. Each message starts with the path of its node.
class Result:
	extends RefCounted
	## The scene, which is empty if there are errors.
	var json := ""
	## What stopped the export.
	var errors: PackedStringArray = []
	## What was left out, or will not behave as it does in Godot.
	var warnings: PackedStringArray = []


## The project's [code]pawl/pixels_per_meter[/code].
static func project_scale() -> float:
	return ProjectSettings.get_setting(SCALE_SETTING, DEFAULT_SCALE)


## The name in Pawl of the body or joint that [param node] becomes: its path from [param root],
## shortened if that has over 64 bytes.
static func name_of(root: Node, node: Node) -> String:
	return Text.name_for(root.get_path_to(node))


## Exports [param root] and all below it, which need not be in the tree. No node is changed.
static func to_scene(root: Node, pixels_per_meter: float) -> Result:
	var result := Result.new()
	if root == null:
		result.errors.append("there is no level to export")
		return result
	if not is_finite(pixels_per_meter) or pixels_per_meter <= 0:
		result.errors.append("pixels per meter must be above 0, not %s" % pixels_per_meter)
		return result

	var draft := Draft.new(pixels_per_meter)
	var survey := Survey.new(root, draft.report)
	var settings := World.settings(draft, survey.top)
	for place in survey.places:
		_add(draft, place)
	Joints.add_all(draft, survey.places)
	draft.finish()
	survey.free_instances()

	result.errors = draft.report.errors
	result.warnings = draft.report.warnings
	if result.errors.is_empty():
		result.json = SceneText.write(settings, draft.body_fields(), draft.joints)
	return result


## Exports to [param file], which is replaced whole, and only if there is no error. With
## [param strict], a warning is an error.
static func save(root: Node, pixels_per_meter: float, file: String, strict: bool = false) -> Result:
	var result := to_scene(root, pixels_per_meter)
	if strict:
		result.errors += result.warnings
		result.warnings = []
	if result.errors.is_empty():
		var status := _replace(ProjectSettings.globalize_path(file), result.json)
		if status != OK:
			result.errors.append("cannot write %s: %s" % [file, error_string(status)])
	if not result.errors.is_empty():
		result.json = ""
	return result


static func _add(draft: Draft, place: Place) -> void:
	if place.node is PhysicsBody2D:
		Bodies.add(draft, place)
	elif place.node is Area2D:
		Areas.add(draft, place)
	elif place.node is TileMapLayer:
		TileMaps.add(draft, place)
	elif place.node is not Joint2D:
		Bodies.add_marker(draft, place)


static func _replace(path: String, text: String) -> Error:
	var partial := "%s.%d.partial" % [path, OS.get_process_id()]
	var file := FileAccess.open(partial, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	file.store_string(text)
	file.close()
	# Closing reports no failure, such as a full disk.
	var status := ERR_FILE_CANT_WRITE
	if FileAccess.get_sha256(partial) == text.sha256_text():
		status = DirAccess.rename_absolute(partial, path)
	if status != OK:
		DirAccess.remove_absolute(partial)
	return status
