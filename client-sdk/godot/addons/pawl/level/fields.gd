@tool
extends RefCounted
## The fields of a scene that metadata may set, and Pawl's ranges. An export checks these, so that
## an error names the node and comes before the last good file is replaced.

const Report := preload("report.gd")

const OF_WORLD: PackedStringArray = [
	"gravity",
	"tick_rate",
	"substeps",
	"sleep",
	"bounce_speed",
	"hit_speed",
	"seed",
	"players_edit_world",
	"players_edit_others",
	"players_edit_team",
]
const OF_BODY: PackedStringArray = ["mass", "velocity", "spin", "enabled", "character"]
const OF_TILE_MAP: PackedStringArray = ["enabled"]
const OF_SHAPE: PackedStringArray = [
	"friction",
	"restitution",
	"rolling_resistance",
	"surface_speed",
	"group",
	"sensor",
	"fluid",
	"force_area",
]
const OF_JOINT: PackedStringArray = ["break_force", "break_torque", "attachment"]
const OF_PIN: PackedStringArray = ["max_motor_effort"]

## The fields that have fields of their own.
const MEMBERS: Dictionary[String, Array] = {
	"fluid": ["density", "drag", "damping", "flow"],
	"force_area":
	[
		"wind",
		"air_density",
		"gravity",
		"attraction",
		"center",
		"surface_radius",
		"replaces_gravity",
	],
	"character":
	[
		"speed",
		"acceleration",
		"air_control",
		"air_braking",
		"jump_speed",
		"jump_cut",
		"swim_speed",
		"max_slope",
		"step_height",
		"coyote_time",
		"jump_buffer",
		"slippery_friction",
		"player",
		"move_channel",
		"jump_button",
		"drop_button",
	],
}

const VECTORS: PackedStringArray = ["gravity", "velocity", "flow", "wind", "center"]
const INTEGERS: PackedStringArray = [
	"tick_rate", "substeps", "seed", "group", "player", "move_channel", "jump_button", "drop_button"
]

## A field with no range is a bool. That of a list is of each number in it.
const RANGES: Dictionary[String, Array] = {
	"gravity": [-1e4, 1e4],
	"tick_rate": [1, 1000],
	"substeps": [1, 64],
	"bounce_speed": [0, 1e4],
	"hit_speed": [0, 1e4],
	"seed": [0, 1e15],
	"position": [-1e15, 1e15],
	"velocity": [-1e4, 1e4],
	"spin": [-1e4, 1e4],
	"mass": [0, 1e12],
	"inertia": [0, 1e18],
	"center_of_mass": [-1e5, 1e5],
	"linear_damping": [0, 1000],
	"angular_damping": [0, 1000],
	"gravity_scale": [-1000, 1000],
	"radius": [0, 1e5],
	"center": [-1e5, 1e5],
	"half_extents": [0.00025, 1e5],
	"a": [-1e5, 1e5],
	"b": [-1e5, 1e5],
	"vertices": [-1e5, 1e5],
	"friction": [0, 1000],
	"restitution": [0, 100],
	"rolling_resistance": [0, 1000],
	"surface_speed": [-1e4, 1e4],
	"group": [-2147483648, 2147483647],
	"density": [0, 1e6],
	"drag": [0, 1000],
	"damping": [0, 1000],
	"flow": [-1e4, 1e4],
	"wind": [-1e4, 1e4],
	"air_density": [0, 1e6],
	"attraction": [-1e4, 1e4],
	"surface_radius": [0, 1e5],
	"speed": [0, 1000],
	"acceleration": [0, 1e4],
	"air_control": [0, 1],
	"air_braking": [0, 1],
	"jump_speed": [0, 1000],
	"jump_cut": [0, 1],
	"swim_speed": [0, 1000],
	"max_slope": [0, 1.5],
	"step_height": [0, 100],
	"coyote_time": [0, 1],
	"jump_buffer": [0, 1],
	"slippery_friction": [0, 1000],
	"player": [0, 4294967295],
	"move_channel": [0, 15],
	"jump_button": [0, 15],
	"drop_button": [0, 15],
	"anchor_a": [-1e5, 1e5],
	"anchor_b": [-1e5, 1e5],
	"break_force": [0, 1e15],
	"break_torque": [0, 1e15],
	"max_motor_effort": [0, 1e15],
	"motor_speed": [-1e4, 1e4],
	"lower": [-1e9, 1e9],
	"upper": [-1e9, 1e9],
	"length": [0, 2e9],
	"spring_hertz": [0, 1e4],
	"spring_damping_ratio": [0, 1000],
	"constraint_hertz": [0, 1e4],
	"constraint_damping_ratio": [0, 1000],
}


## Metadata as a scene has it, or null if it is of the wrong type.
static func converted(key: String, value: Variant) -> Variant:
	if key in VECTORS:
		if value is Vector2 or value is Vector2i:
			return [value[0], value[1]]
		return null
	if not RANGES.has(key):
		return value if value is bool else null
	if value is float and key in INTEGERS:
		var number: float = value
		return value if number == floorf(number) else null
	return value if value is int or value is float else null


static func expected(key: String) -> String:
	if key in VECTORS:
		return "a Vector2"
	if key in INTEGERS:
		return "a whole number"
	return "a number" if RANGES.has(key) else "a bool"


static func check(report: Report, path: String, fields: Dictionary) -> void:
	for key: String in fields:
		if MEMBERS.has(key):
			var members: Dictionary = fields[key]
			check(report, path, members)
		elif RANGES.has(key) and not _within(fields[key], RANGES[key]):
			var shown := "" if key == "vertices" else ", not %s" % [fields[key]]
			var parts := [key, RANGES[key][0], RANGES[key][1], shown]
			report.fail(path, "in Pawl's units, its %s must be from %s to %s%s" % parts)


static func _within(value: Variant, bounds: Array) -> bool:
	if value is Array:
		for item: Variant in value:
			if not _within(item, bounds):
				return false
		return true
	# The only text is "inf".
	return value is String or (value >= bounds[0] and value <= bounds[1])
