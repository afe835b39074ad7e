class_name PawlJson
extends RefCounted
## Writes commands and values as JSON. Unlike [method JSON.stringify] it knows vectors, bytes and
## ids, and refuses what JSON cannot hold.

## The deepest nesting that Pawl reads. It also ends a container that holds itself.
const MAX_DEPTH: int = 32

## An integer under one of these keys of a command is an id.
const _ID_KEYS: Array[String] = [
	"id", "body", "body_a", "body_b", "joint", "part", "part_a", "part_b", "link"
]

## The JSON, if there is no [member error].
var text: String = ""
## Why it could not be written.
var error: String = ""


## A command, in which an integer that names a body, joint, part or link becomes an id.
static func of_command(command: Dictionary) -> PawlJson:
	var json: PawlJson = PawlJson.new()
	json.text = json._write(command, true, 0)
	return json


## Any value, in which integers stay integers.
static func of_value(value: Variant) -> PawlJson:
	var json: PawlJson = PawlJson.new()
	json.text = json._write(value, false, 0)
	return json


## Reads JSON, or gives null. An integer on its own keeps all 64 bits.
static func parse(bytes: PackedByteArray) -> Variant:
	var source: String = bytes.get_string_from_utf8()
	if source.is_valid_int():
		return source.to_int()
	var json: JSON = JSON.new()
	return json.data if json.parse(source) == OK else null


## An id as JSON has it: [code][player, counter][/code].
static func id_to_array(id: int) -> Array[int]:
	return [(id >> 32) & 0xFFFFFFFF, id & 0xFFFFFFFF]


func _write(value: Variant, with_ids: bool, depth: int) -> String:
	if not error.is_empty():
		return ""
	if depth > MAX_DEPTH:
		error = "it is nested more than %d deep" % MAX_DEPTH
		return ""
	match typeof(value):
		TYPE_NIL:
			return "null"
		TYPE_BOOL, TYPE_INT:
			return str(value)
		TYPE_FLOAT:
			var number: float = value
			return _write_float(number)
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			return _quote(str(value))
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return _write([value[0], value[1]], false, depth)
		TYPE_DICTIONARY:
			var fields: Dictionary = value
			return _write_fields(fields, with_ids, depth)
	if typeof(value) < TYPE_ARRAY:
		error = "JSON cannot hold a value of type %s" % type_string(typeof(value))
		return ""
	var items: PackedStringArray = []
	for item: Variant in value:
		items.append(_write(item, with_ids, depth + 1))
	return "[%s]" % ",".join(items)


func _write_fields(fields: Dictionary, with_ids: bool, depth: int) -> String:
	var items: PackedStringArray = []
	for key: Variant in fields:
		var name: String = str(key)
		var value: Variant = fields[key]
		if with_ids and value is int and name in _ID_KEYS:
			var id: int = value
			value = id_to_array(id)
		# The keys within `data` are the game's own.
		items.append(_quote(name) + ":" + _write(value, with_ids and name != "data", depth + 1))
	return "{%s}" % ",".join(items)


func _write_float(number: float) -> String:
	if is_nan(number):
		error = "a number is NaN"
		return ""
	if is_inf(number):
		return '"inf"' if number > 0.0 else '"-inf"'
	return JSON.stringify(number, "", false, true)


# String.json_escape leaves most control characters as they are.
static func _quote(string: String) -> String:
	var escaped: String = string.replace("\\", "\\\\").replace('"', '\\"')
	if escaped != escaped.strip_escapes():
		for code: int in range(1, 32):
			escaped = escaped.replace(String.chr(code), "\\u%04x" % code)
	return '"' + escaped + '"'
