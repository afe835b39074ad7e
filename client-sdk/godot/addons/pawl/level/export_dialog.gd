@tool
extends EditorFileDialog
## Asks where to export the open scene, and tells how that went.

const Level := preload("pawl_level.gd")
const SHOWN_MESSAGES := 12


func _init() -> void:
	title = "Export Pawl Scene"
	file_mode = FILE_MODE_SAVE_FILE
	access = ACCESS_FILESYSTEM
	add_filter("*.json", "Pawl scene")
	file_selected.connect(_export_to)


func ask() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root == null:
		_tell("Open the level that you want to export.")
		return
	var scene := root.scene_file_path if root.scene_file_path else "res://level.tscn"
	current_path = ProjectSettings.globalize_path(scene.get_basename() + ".pawl.json")
	popup_file_dialog()


func _export_to(file: String) -> void:
	var root := EditorInterface.get_edited_scene_root()
	var result := Level.save(root, Level.project_scale(), file)
	for warning in result.warnings:
		push_warning(warning)
	for error in result.errors:
		push_error(error)
	if not result.errors.is_empty():
		_tell("Nothing was written.", result.errors)
	elif not result.warnings.is_empty():
		_tell("Wrote %s, with these differences from Godot." % file, result.warnings)
	else:
		EditorInterface.get_editor_toaster().push_toast("Wrote %s" % file)


func _tell(heading: String, messages: PackedStringArray = []) -> void:
	var lines := PackedStringArray([heading, ""]) + messages.slice(0, SHOWN_MESSAGES)
	if messages.size() > SHOWN_MESSAGES:
		lines.append("The Output panel has %d more." % (messages.size() - SHOWN_MESSAGES))
	var notice := AcceptDialog.new()
	notice.title = title
	notice.dialog_text = "\n".join(lines)
	notice.dialog_autowrap = true
	notice.confirmed.connect(notice.queue_free)
	notice.canceled.connect(notice.queue_free)
	EditorInterface.popup_dialog_centered(notice, Vector2i(800, 0))
