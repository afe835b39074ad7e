@tool
extends RefCounted
## The world's settings, from the project and the root's metadata.

const Draft := preload("draft.gd")
const Fields := preload("fields.gd")
const Place := preload("place.gd")


static func gravity() -> Vector2:
	var direction: Vector2 = ProjectSettings.get_setting("physics/2d/default_gravity_vector")
	var strength: float = ProjectSettings.get_setting("physics/2d/default_gravity")
	return direction * strength


static func tick_rate() -> int:
	return ProjectSettings.get_setting("physics/common/physics_ticks_per_second")


static func settings(draft: Draft, root: Place) -> Dictionary:
	var fields := {
		"gravity": draft.units.vector(gravity()),
		"tick_rate": tick_rate(),
		"friction_mix": "smaller",
	}
	draft.metadata(root.path, root.node).set_fields(fields, Fields.OF_WORLD)
	Fields.check(draft.report, root.path, fields)
	return fields
