class_name PawlCommand
extends RefCounted
## Makes the common commands from Godot's units: pixels, y down and clockwise angles.
##
## Each function gives a raw command, for [method PawlClient.send], [method PawlGame.command] or
## [method PawlRoom.send]. A body or joint is its id or its name. [code]fields[/code] are added as
## they are, so they are in metres, with y up: see [PawlUnits].
## [codeblock]
## client.send(PawlCommand.apply_impulse("crate", Vector2(0, -500)))
## [/codeblock]


## Commands that apply whole or not at all.
static func batch(commands: Array[Dictionary]) -> Dictionary:
	return {"op": "batch", "commands": commands}


## A dynamic body, unless [param fields] has another [code]type[/code]. Make the shapes with
## [method shape].
static func create_body(
	position: Vector2, shapes: Array[Dictionary], fields: Dictionary = {}
) -> Dictionary:
	var at: Vector2 = PawlUnits.to_meters(position)
	return fields.merged({"op": "create_body", "position": at, "shapes": shapes})


## A circle, rectangle, capsule, segment or convex polygon of up to 8 points, for
## [method create_body]. Any other is an error, and gives an empty [Dictionary].
static func shape(from: Shape2D, fields: Dictionary = {}) -> Dictionary:
	if from is CircleShape2D:
		var radius: float = PawlUnits.length_to_meters((from as CircleShape2D).radius)
		return fields.merged({"type": "circle", "radius": radius})
	if from is RectangleShape2D:
		var half: Vector2 = PawlUnits.to_meters((from as RectangleShape2D).size / 2.0).abs()
		return fields.merged({"type": "box", "half_extents": half})
	if from is CapsuleShape2D:
		return fields.merged(_capsule(from as CapsuleShape2D))
	if from is SegmentShape2D:
		var a: Vector2 = PawlUnits.to_meters((from as SegmentShape2D).a)
		var b: Vector2 = PawlUnits.to_meters((from as SegmentShape2D).b)
		return fields.merged({"type": "segment", "a": a, "b": b})
	if from is ConvexPolygonShape2D:
		var vertices: Array[Vector2] = []
		for point: Vector2 in (from as ConvexPolygonShape2D).points:
			vertices.append(PawlUnits.to_meters(point))
		return fields.merged({"type": "polygon", "vertices": vertices})
	push_error("Pawl: %s is not a circle, rectangle, capsule, segment or convex polygon." % from)
	return {}


## The [code]character[/code] field of a body that [param player] runs and jumps. Speeds are in
## pixels a second.
static func character(
	player: int, speed: float, jump_speed: float, fields: Dictionary = {}
) -> Dictionary:
	var run: float = PawlUnits.length_to_meters(speed)
	var jump: float = PawlUnits.length_to_meters(jump_speed)
	return fields.merged({"player": player, "speed": run, "jump_speed": jump})


## Its joints go with it.
static func destroy_body(body: Variant) -> Dictionary:
	return {"op": "destroy_body", "body": body}


## Moves a body at once.
static func teleport(body: Variant, position: Vector2, rotation: float = 0.0) -> Dictionary:
	var at: Vector2 = PawlUnits.to_meters(position)
	return {"op": "set_body", "body": body, "position": at, "angle": -rotation}


## In pixels a second.
static func set_linear_velocity(body: Variant, velocity: Vector2) -> Dictionary:
	return {"op": "set_body", "body": body, "velocity": PawlUnits.to_meters(velocity)}


## In radians a second, clockwise.
static func set_angular_velocity(body: Variant, velocity: float) -> Dictionary:
	return {"op": "set_body", "body": body, "spin": -velocity}


## Merges booleans, numbers and text into a body's data. Null erases a key.
static func set_data(body: Variant, data: Dictionary) -> Dictionary:
	return {"op": "set_body", "body": body, "data": data}


## In kilograms times pixels a second, at the centre of mass.
static func apply_impulse(body: Variant, impulse: Vector2) -> Dictionary:
	return {"op": "apply_impulse", "body": body, "impulse": PawlUnits.to_meters(impulse)}


## The same at a point of the world.
static func apply_impulse_at(body: Variant, impulse: Vector2, point: Vector2) -> Dictionary:
	return apply_impulse(body, impulse).merged({"point": PawlUnits.to_meters(point)})


## In kilograms times pixels a second squared. It acts through one step.
static func apply_force(body: Variant, force: Vector2) -> Dictionary:
	return {"op": "apply_force", "body": body, "force": PawlUnits.to_meters(force)}


## Clockwise, in kilograms times square pixels a second squared. It acts through one step.
static func apply_torque(body: Variant, torque: float) -> Dictionary:
	return {"op": "apply_torque", "body": body, "torque": -PawlUnits.area_to_meters(torque)}


## Runs a character at [param move], from -1 to 1, until it is told otherwise.
static func move_character(body: Variant, move: float, jump: bool = false) -> Dictionary:
	return {"op": "move_character", "body": body, "move": move, "jump": jump}


## A joint of a [param type] such as "revolute" or "weld", at a point of the world. A
## [param body_a] of null is the fixed world.
static func create_joint(
	type: String, body_a: Variant, body_b: Variant, anchor: Vector2, fields: Dictionary = {}
) -> Dictionary:
	var at: Vector2 = PawlUnits.to_meters(anchor)
	return fields.merged(
		{"op": "create_joint", "type": type, "body_a": body_a, "body_b": body_b, "anchor": at}
	)


## This makes no [signal PawlClient.joint_broke].
static func destroy_joint(joint: Variant) -> Dictionary:
	return {"op": "destroy_joint", "joint": joint}


## Puts a kind of tile in a [member PawlTile.cell] of a body's tile map. A kind of 0 digs.
static func set_tile(body: Variant, cell: Vector2i, kind: int) -> Dictionary:
	return {"op": "set_tiles", "body": body, "x": cell.x, "y": cell.y, "tile": kind}


## In pixels a second squared.
static func set_gravity(gravity: Vector2) -> Dictionary:
	return {"op": "set_world", "gravity": PawlUnits.to_meters(gravity)}


## Writes the game state, as JSON of at most 256 bytes. Null erases the key. What JSON cannot hold
## is an error, and gives an empty [Dictionary].
static func set_value(key: String, value: Variant) -> Dictionary:
	var json: PawlJson = PawlJson.of_value(value)
	if not json.error.is_empty():
		push_error("Pawl: the value of %s cannot be set: %s." % [key, json.error])
		return {}
	var bytes: PackedByteArray = ("" if value == null else json.text).to_utf8_buffer()
	return {"op": "set_value", "key": key, "value": bytes}


## Up to 4,096 bytes, for [signal PawlClient.message_received] and [method PawlGame.messages].
static func post_message(channel: int, data: PackedByteArray) -> Dictionary:
	return {"op": "post_message", "channel": channel, "data": data}


## For rules: makes [signal PawlClient.rules_signaled], as for a sound or an effect.
static func rules_signal(
	name: String, player: int = 0, point: Vector2 = Vector2.ZERO, value: float = 0.0
) -> Dictionary:
	var at: Vector2 = PawlUnits.to_meters(point)
	return {"op": "signal", "name": name, "player": player, "point": at, "value": value}


static func _capsule(capsule: CapsuleShape2D) -> Dictionary:
	var radius: float = PawlUnits.length_to_meters(capsule.radius)
	var reach: Vector2 = PawlUnits.to_meters(Vector2(0.0, capsule.height / 2.0 - capsule.radius))
	if reach.is_zero_approx():
		return {"type": "circle", "radius": radius}
	return {"type": "capsule", "a": reach, "b": -reach, "radius": radius}
