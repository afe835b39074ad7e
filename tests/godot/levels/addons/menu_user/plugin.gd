@tool
extends EditorPlugin
## Opens a level, picks Pawl's item in Project > Tools, accepts the file that it offers, and quits.


func _ready() -> void:
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await _settle()
	EditorInterface.open_scene_from_path("res://fixtures/yard.tscn")
	await _settle()
	var editor := EditorInterface.get_base_control()
	for menu: PopupMenu in editor.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == "Export Pawl Scene...":
				menu.index_pressed.emit(index)
	await _settle()
	for dialog: EditorFileDialog in editor.find_children("*", "EditorFileDialog", true, false):
		if dialog.visible:
			dialog.get_ok_button().pressed.emit()
	await _settle()
	get_tree().quit(0 if ProjectSettings.get_setting("pawl/pixels_per_meter") == 100 else 1)


func _settle() -> void:
	for frame in 5:
		await get_tree().process_frame
