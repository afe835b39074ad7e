class_name PawlAxis
extends Resource
## Two actions of the input map that drive one of a [PawlInput]'s controls.

## Takes the control toward -1.
@export_custom(PROPERTY_HINT_INPUT_NAME, "show_builtin,loose_mode") var negative: StringName
## Takes it toward 1.
@export_custom(PROPERTY_HINT_INPUT_NAME, "show_builtin,loose_mode") var positive: StringName


func _init(negative_action: StringName = &"", positive_action: StringName = &"") -> void:
	negative = negative_action
	positive = positive_action
