@tool
extends EditorPlugin
## Adds Pawl's project setting, and the export of the open scene to Project > Tools.

const ExportDialog := preload("level/export_dialog.gd")
const Level := preload("level/pawl_level.gd")
const MENU_ITEM := "Export Pawl Scene..."

var _dialog: ExportDialog


func _enter_tree() -> void:
	var setting := Level.SCALE_SETTING
	if not ProjectSettings.has_setting(setting):
		ProjectSettings.set_setting(setting, Level.DEFAULT_SCALE)
	ProjectSettings.set_initial_value(setting, Level.DEFAULT_SCALE)
	ProjectSettings.set_as_basic(setting, true)
	ProjectSettings.add_property_info(
		{
			"name": setting,
			"type": TYPE_FLOAT,
			"hint": PROPERTY_HINT_RANGE,
			"hint_string": "1,1000,0.01,or_greater,suffix:px/m",
		}
	)
	_dialog = ExportDialog.new()
	EditorInterface.get_base_control().add_child(_dialog)
	add_tool_menu_item(MENU_ITEM, _dialog.ask)


func _exit_tree() -> void:
	remove_tool_menu_item(MENU_ITEM)
	_dialog.queue_free()
