class_name PawlWorld
extends RefCounted
## Reads a simulated world, in pixels, with y down and clockwise angles.
##
## Get one from [member PawlClient.world]. What does not exist gives null, 0 or something empty,
## and so does everything before the world is loaded. An id is one integer, as in Lua rules.

const _BODY: int = 0
const _JOINT: int = 1

## The number of steps that it has taken.
var tick: int:
	get:
		return _info().get("tick", 0)
## Ticks a second.
var tick_rate: int:
	get:
		return _info().get("tick_rate", 0)
## In pixels a second squared.
var gravity: Vector2:
	get:
		return _info().get("gravity", Vector2.ZERO)

var _native: RefCounted


func _init(native: RefCounted = null) -> void:
	_native = native


## A hash as Pawl's tools print it. An [int] holds all of its bits, but may be negative.
static func hash_to_text(world_hash: int) -> String:
	return String.num_uint64(world_hash, 16).lpad(16, "0")


## False until a client has the world, and again while it loads another.
func is_loaded() -> bool:
	return not _info().is_empty()


## The hash of all its state. That of a confirmed world is the server's at the same tick.
func state_hash() -> int:
	return _ask(&"hash", [], 0)


## The ids of all bodies, in order.
func bodies() -> PackedInt64Array:
	return _ask(&"list", [_BODY], PackedInt64Array())


## The ids of all joints, in order.
func joints() -> PackedInt64Array:
	return _ask(&"list", [_JOINT], PackedInt64Array())


## The ids of the bodies with this tag, in order.
func tagged(tag: String) -> PackedInt64Array:
	return _ask(&"tagged", [tag], PackedInt64Array())


## The id of the body with this name, or 0.
func find_body(name: String) -> int:
	return _ask(&"find", [_BODY, name], 0)


## The id of the joint with this name, or 0.
func find_joint(name: String) -> int:
	return _ask(&"find", [_JOINT, name], 0)


## The name of a body or joint.
func name_of(id: int) -> String:
	return _ask(&"name", [id], "")


## The tag of a body or joint, even of one that the last tick removed.
func tag_of(id: int) -> String:
	return _ask(&"tag", [id], "")


## The data of a body or joint: booleans, 64-bit integers, floats and text, by key.
func data_of(id: int) -> Dictionary:
	return _ask(&"data", [id], {})


## Whether there is a body with this id.
func has_body(id: int) -> bool:
	return _ask(&"body", [id]) != null


## Null if there is no such body.
func body(id: int) -> PawlBodyState:
	return PawlRecord.filled(PawlBodyState.new(), _ask(&"body", [id]))


## Null if there is no such joint.
func joint(id: int) -> PawlJointState:
	return PawlRecord.filled(PawlJointState.new(), _ask(&"joint", [id]))


## Null if the body is not a character.
func character(id: int) -> PawlCharacterState:
	return PawlRecord.filled(PawlCharacterState.new(), _ask(&"character", [id]))


## The ids of the joints on a body, in order.
func joints_of(id: int) -> PackedInt64Array:
	return _ask(&"joints_of", [id], PackedInt64Array())


## What a body touched in the last step.
func contacts_of(id: int) -> Array[PawlContact]:
	var contacts: Array[PawlContact] = []
	for fields: Dictionary in _ask(&"contacts", [id], []):
		contacts.append(PawlRecord.filled(PawlContact.new(), fields))
	return contacts


## Every setting of a body, as the JSON of a scene, and so in metres with y up.
func body_json(id: int) -> String:
	return _ask(&"definition", [_BODY, id], "")


## The same for a joint.
func joint_json(id: int) -> String:
	return _ask(&"definition", [_JOINT, id], "")


## The cell of a body's tile map at a point of the world. Null if that is outside the map.
func tile_at(id: int, point: Vector2) -> PawlTile:
	return PawlRecord.filled(PawlTile.new(), _ask(&"tile_at", [id, point]))


## The kind in each cell of a body's tile map, row by row from its lower left. 0 is none.
func tiles(id: int) -> PackedInt32Array:
	var bytes: PackedByteArray = _ask(&"tiles", [id], PackedByteArray())
	return bytes.to_int32_array()


## The tag of one [member PawlTile.kind] of a body's tile map.
func tile_tag(id: int, kind: int) -> String:
	return _tile_kind(id, kind).get("tag", "")


## Its data, which has a Godot tile's custom data.
func tile_data(id: int, kind: int) -> Dictionary:
	return _tile_kind(id, kind).get("data", {})


## Those who are present and not spectators, by id.
func players() -> Array[PawlPlayer]:
	var playing: Array[PawlPlayer] = []
	for fields: Dictionary in _ask(&"players", [], []):
		if fields["present"] and fields["role"] != PawlPlayer.Role.SPECTATOR:
			playing.append(PawlRecord.filled(PawlPlayer.new(), fields))
	return playing


## Any player that the world remembers, or null.
func player(id: int) -> PawlPlayer:
	for fields: Dictionary in _ask(&"players", [], []):
		if fields["id"] == id:
			return PawlRecord.filled(PawlPlayer.new(), fields)
	return null


## The keys of the game state, in order.
func keys() -> PackedStringArray:
	return _ask(&"keys", [], [])


## A value of the game state, as [method PawlCommand.set_value] or Lua rules wrote it. Numbers
## within an [Array] or a [Dictionary] come as floats.
func value(key: String, default: Variant = null) -> Variant:
	var bytes: PackedByteArray = value_bytes(key)
	return default if bytes.is_empty() else PawlJson.parse(bytes)


## The same value, unparsed.
func value_bytes(key: String) -> PackedByteArray:
	return _ask(&"value", [key], PackedByteArray())


## What a ray meets, the nearest first.
func cast_ray(from: Vector2, to: Vector2, filter: PawlFilter = null) -> Array[PawlHit]:
	return _hits(&"cast", [null, from, 0.0, to - from], filter)


## What a moving shape meets, the nearest first. The transform's scale is ignored.
func cast_shape(
	shape: Shape2D, from: Transform2D, motion: Vector2, filter: PawlFilter = null
) -> Array[PawlHit]:
	var raw: Dictionary = PawlCommand.shape(shape)
	if raw.is_empty():
		return []
	return _hits(&"cast", [raw, from.origin, from.get_rotation(), motion], filter)


## The shapes that hold a point.
func overlap_point(point: Vector2, filter: PawlFilter = null) -> Array[PawlHit]:
	return _hits(&"overlap", [null, point, 0.0], filter)


## The shapes that overlap a shape. The transform's scale is ignored.
func overlap_shape(shape: Shape2D, at: Transform2D, filter: PawlFilter = null) -> Array[PawlHit]:
	var raw: Dictionary = PawlCommand.shape(shape)
	if raw.is_empty():
		return []
	return _hits(&"overlap", [raw, at.origin, at.get_rotation()], filter)


func _hits(query: StringName, arguments: Array, filter: PawlFilter) -> Array[PawlHit]:
	if filter == null:
		filter = PawlFilter.new()
	var wanted: Dictionary = {
		"mask": filter.mask,
		"sensors": filter.sensors,
		"one_way": filter.one_way,
		"ignore_body": filter.ignore_body,
	}
	var hits: Array[PawlHit] = []
	for fields: Dictionary in _ask(query, arguments + [wanted], []):
		hits.append(PawlRecord.filled(PawlHit.new(), fields))
	return hits


func _tile_kind(id: int, kind: int) -> Dictionary:
	return {} if kind == 0 else _ask(&"tile_kind", [id, kind], {})


func _info() -> Dictionary:
	return _ask(&"info", [], {})


func _ask(method: StringName, arguments: Array = [], fallback: Variant = null) -> Variant:
	return PawlLibrary.invoke(_native, method, arguments, fallback)
