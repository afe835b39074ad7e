@tool
extends RefCounted
## A node's metadata, or a tile's custom data. What starts with "pawl_" is the tag or sets a field,
## and the rest is the game's data.

const Fields := preload("fields.gd")
const Report := preload("report.gd")
const Text := preload("text.gd")

const PREFIX := "pawl_"
const MAX_VALUES := 32
## Lists may hold themselves.
const MAX_NESTING := 8
const MAX_ITEMS := 1000

var _report: Report
var _path: String
var _values: Dictionary[String, Variant]
var _items := 0


func _init(report: Report, path: String, values: Dictionary[String, Variant]) -> void:
	_report = report
	_path = path
	_values = values


static func of_node(node: Node) -> Dictionary[String, Variant]:
	var values: Dictionary[String, Variant] = {}
	for key: String in node.get_meta_list():
		# The editor keeps its own notes under such names.
		if not key.begins_with("_"):
			values[key] = node.get_meta(key)
	values.sort()
	return values


func has_labels() -> bool:
	for key in _values:
		if key == "pawl_tag" or not key.begins_with(PREFIX):
			return true
	return false


## Sets the tag, and adds to the data.
func set_labels(fields: Dictionary) -> void:
	var tag: Variant = _values.get("pawl_tag", "")
	if tag is not String and tag is not StringName:
		_report.fail(_path, "pawl_tag must be text")
	elif str(tag):
		fields["tag"] = _fitted("pawl_tag", str(tag))
	var data: Dictionary = fields.get("data", {})
	for key in _values:
		if not key.begins_with(PREFIX):
			_add_datum(data, key, _values[key], 0)
	if not data.is_empty():
		fields["data"] = data


func set_fields(fields: Dictionary, settable: PackedStringArray) -> void:
	for key in settable:
		if _values.has(PREFIX + key):
			_set_field(fields, key, _values[PREFIX + key], PREFIX + key)


func warn_of_others(settable: PackedStringArray) -> void:
	for key in _values:
		var field := key.trim_prefix(PREFIX)
		if field == key or field in settable or field == "tag":
			continue
		if field == "skip" and _values[key] is bool:
			continue
		if _path != "." or field not in Fields.OF_WORLD:
			_report.warn(_path, "%s sets nothing here, and is left out" % key)


func _set_field(fields: Dictionary, key: String, value: Variant, label: String) -> void:
	if Fields.MEMBERS.has(key):
		_set_members(fields, key, value, label)
		return
	var converted: Variant = Fields.converted(key, value)
	if converted == null:
		_report.fail(_path, "%s must be %s" % [label, Fields.expected(key)])
	else:
		fields[key] = converted


func _set_members(fields: Dictionary, key: String, value: Variant, label: String) -> void:
	if is_same(value, false):
		fields.erase(key)
		return
	var members: Dictionary = fields.get_or_add(key, {})
	if value is Dictionary:
		var given: Dictionary = value
		for member: Variant in given:
			if str(member) in Fields.MEMBERS[key]:
				_set_field(members, str(member), given[member], "%s.%s" % [label, member])
			else:
				_report.fail(_path, '%s has no "%s"' % [label, member])
	elif not is_same(value, true):
		_report.fail(_path, "%s must be a bool or a Dictionary" % label)


func _add_datum(data: Dictionary, key: String, value: Variant, depth: int) -> void:
	var parts := _parts_of(value)
	_items += 1
	if data.size() == MAX_VALUES or _items > MAX_ITEMS:
		_report.warn(_path, "values of data past the first %d are left out" % MAX_VALUES)
	elif not parts.is_empty() and depth < MAX_NESTING:
		for part: Variant in parts:
			_add_datum(data, "%s.%s" % [key, part], parts[part], depth + 1)
	elif data.has(Text.fitted(key)):
		_report.warn(_path, 'there are two values for "%s", and the second is left out' % key)
	else:
		var datum: Variant = _datum(key, value)
		if datum == null:
			_report.warn(_path, '"%s" holds nothing that can be data, and is left out' % key)
		else:
			data[_fitted(key, key)] = datum


func _datum(key: String, value: Variant) -> Variant:
	match typeof(value):
		TYPE_BOOL, TYPE_INT:
			return value
		TYPE_FLOAT:
			var number: float = value
			return value if is_finite(number) else null
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			return _fitted(key, str(value))
		TYPE_COLOR:
			var color: Color = value
			return "#" + color.to_html()
	return null


static func _parts_of(value: Variant) -> Dictionary:
	var parts := {}
	if value is Dictionary:
		parts = value
	elif value is Vector2 or value is Vector2i:
		parts = {"x": value[0], "y": value[1]}
	elif typeof(value) >= TYPE_ARRAY:
		for index in mini(len(value), MAX_VALUES + 1):
			parts[index + 1] = value[index]
	return parts


func _fitted(key: String, text: String) -> String:
	var fitted := Text.fitted(text)
	if fitted != text:
		_report.warn(_path, '"%s" is cut to 64 printable bytes' % key)
	return fitted
