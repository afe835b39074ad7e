class_name PawlInput
extends Node
## Sends actions of the input map to the room, as controls, buttons and an aim.
##
## A Pawl character runs with control 0, jumps with button 0 and drops with button 1. While this
## node is paused or not [member enabled], everything is released.

enum Aim {
	NONE,  ## It leaves the aim to [method PawlClient.set_aim].
	MOUSE_POSITION,  ## The point of the world that is under the mouse.
	MOUSE_DIRECTION,  ## The direction from [member aim_origin] to the mouse.
	AXES,  ## The direction of [member aim_x] and [member aim_y], which stays when they are let go.
}

## The most controls, and the most buttons, that a player has.
const MAX_CHANNELS: int = 16

## Leave it empty for [method PawlClient.nearest].
@export var client: PawlClient
## Turn it off while a menu or a chat line has the keyboard.
@export var enabled: bool = true
## The first is control 0, and so on.
@export var axes: Array[PawlAxis] = []
## Actions. The first is button 0, and so on. An empty one is skipped.
@export var buttons: Array[StringName] = []

@export_group("Aim")
## A direction is sent one metre long.
@export var aim: Aim = Aim.NONE
@export var aim_origin: Node2D
@export var aim_x: PawlAxis
@export var aim_y: PawlAxis

var _unknown_actions: Array[StringName] = []


func _ready() -> void:
	if client == null:
		client = PawlClient.nearest(self)
	if maxi(axes.size(), buttons.size()) > MAX_CHANNELS:
		push_error("Pawl: %s may have %d axes and as many buttons." % [name, MAX_CHANNELS])
	if client != null:
		client.polling.connect(_send)


func _exit_tree() -> void:
	if is_instance_valid(client):
		_send_held(false)


func _send() -> void:
	if not is_inside_tree():
		return
	var listening: bool = enabled and can_process()
	_send_held(listening)
	if listening:
		_send_aim()


func _send_held(listening: bool) -> void:
	for channel: int in mini(axes.size(), MAX_CHANNELS):
		if axes[channel] != null:
			client.set_control(channel, _value_of(axes[channel]) if listening else 0.0)
	for button: int in mini(buttons.size(), MAX_CHANNELS):
		var action: StringName = buttons[button]
		if not _is_known(action):
			continue
		# A tap, or a release and a second press, can fall within one frame.
		if listening and Input.is_action_just_pressed(action):
			client.set_button(button, false)
			client.set_button(button, true)
		client.set_button(button, listening and Input.is_action_pressed(action))


func _send_aim() -> void:
	var direction: Vector2 = Vector2.ZERO
	if aim == Aim.MOUSE_POSITION:
		client.set_aim(_mouse_position())
	elif aim == Aim.MOUSE_DIRECTION and is_instance_valid(aim_origin):
		direction = _mouse_position() - aim_origin.global_position
	elif aim == Aim.AXES:
		direction = Vector2(_value_of(aim_x), _value_of(aim_y))
	if not direction.is_zero_approx():
		client.set_aim(direction.normalized() * PawlUnits.pixels_per_meter)


func _mouse_position() -> Vector2:
	var viewport: Viewport = get_viewport()
	return viewport.canvas_transform.affine_inverse() * viewport.get_mouse_position()


func _value_of(axis: PawlAxis) -> float:
	return 0.0 if axis == null else _strength_of(axis.positive) - _strength_of(axis.negative)


func _strength_of(action: StringName) -> float:
	return Input.get_action_strength(action) if _is_known(action) else 0.0


# Godot would report an unknown action on every frame.
func _is_known(action: StringName) -> bool:
	if InputMap.has_action(action):
		return true
	if not action.is_empty() and action not in _unknown_actions:
		_unknown_actions.append(action)
		push_error('Pawl: %s uses the action "%s". Add it to the input map.' % [name, action])
	return false
