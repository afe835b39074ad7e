@tool
extends RefCounted
## An Area2D is a sensor, which may have gravity or a fluid.

const Bodies := preload("bodies.gd")
const Body := preload("body.gd")
const Collider := preload("collider.gd")
const Draft := preload("draft.gd")
const Fields := preload("fields.gd")
const Place := preload("place.gd")

const REPLACING_MODES: Array[Area2D.SpaceOverride] = [
	Area2D.SPACE_OVERRIDE_REPLACE, Area2D.SPACE_OVERRIDE_COMBINE_REPLACE
]


static func add(draft: Draft, place: Place) -> void:
	var area := place.node as Area2D
	var removed := place.disabled and area.disable_mode == CollisionObject2D.DISABLE_MODE_REMOVE
	var body: Body
	if place.carrier != null:
		body = draft.body_of[place.carrier]
		var metadata := draft.metadata(place.path, area)
		metadata.warn_of_others(Fields.OF_SHAPE)
		if metadata.has_labels():
			var message := "its shapes go on %s, and its tag and data are left out"
			draft.report.warn(place.path, message % body.path)
		if removed and body.fields.get("enabled", true):
			return
	else:
		var transform := place.transform
		body = draft.add_body(place.path, "static", transform.origin, transform.get_rotation())
		Bodies.annotate(draft, place, body, ["enabled"])
		if removed:
			body.fields["enabled"] = false

	var colliders := Collider.list(draft, place)
	var fields := {"sensor": true, "density": 0.0}
	if area.gravity_space_override != Area2D.SPACE_OVERRIDE_DISABLED:
		fields["force_area"] = _gravity_of(draft, place, body)
		if colliders.size() > 1 or area.priority != 0:
			draft.report.warn(place.path, "where shapes with gravity overlap, it adds up")
	for collider in colliders:
		collider.add_to(draft, body, fields)
	if area.linear_damp_space_override or area.angular_damp_space_override:
		draft.report.warn(place.path, "its damping is left out; pawl_fluid makes it water")
	if area.has_connections(&"area_entered") or area.has_connections(&"area_exited"):
		draft.report.warn(place.path, "it will detect bodies, but not other areas")


static func _gravity_of(draft: Draft, place: Place, body: Body) -> Dictionary:
	var area := place.node as Area2D
	var units := draft.units
	var fields := {"replaces_gravity": area.gravity_space_override in REPLACING_MODES}
	if area.gravity_point:
		fields["attraction"] = units.length(area.gravity)
		fields["center"] = units.vector(body.local(place.transform) * area.gravity_point_center)
		fields["surface_radius"] = units.length(area.gravity_point_unit_distance)
	else:
		# Godot does not turn the direction with the area.
		var pull := body.frame.basis_xform_inv(area.gravity_direction * area.gravity)
		fields["gravity"] = units.vector(pull)
	return fields
