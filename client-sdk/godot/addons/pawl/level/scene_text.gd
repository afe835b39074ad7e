@tool
extends RefCounted
## Writes a scene with a line for each entity, shape and row of tiles, so that diffs are short.

const LISTS: PackedStringArray = ["bodies", "joints", "shapes", "kinds"]


static func write(
	settings: Dictionary, bodies: Array[Dictionary], joints: Array[Dictionary]
) -> String:
	return _object(settings.merged({"bodies": bodies, "joints": joints}), "") + "\n"


static func _object(fields: Dictionary, indent: String) -> String:
	var members: PackedStringArray = []
	for key: String in fields:
		members.append('"%s":%s' % [key, _member(fields, key, indent)])
	return "{%s}" % ",".join(members)


static func _member(fields: Dictionary, key: String, indent: String) -> String:
	if key == "tile_map":
		var map: Dictionary = fields[key]
		return _object(map, indent)
	var inner := indent + "  "
	var lines: PackedStringArray = []
	if key == "tiles":
		var tiles: PackedInt32Array = fields[key]
		var width: int = fields["width"]
		for start in range(0, tiles.size(), width):
			lines.append(JSON.stringify(tiles.slice(start, start + width)).substr(1).left(-1))
	elif key in LISTS:
		for item: Dictionary in fields[key]:
			lines.append(_object(item, inner))
	else:
		return JSON.stringify(fields[key], "", false, true)
	return "[]" if lines.is_empty() else "[\n%s%s]" % [inner, (",\n" + inner).join(lines)]
