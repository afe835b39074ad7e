@tool
extends RefCounted
## Pin, groove and spring joints, and exceptions to collision.

const Body := preload("body.gd")
const Draft := preload("draft.gd")
const Fields := preload("fields.gd")
const Place := preload("place.gd")
const Springs := preload("springs.gd")


static func add_all(draft: Draft, places: Array[Place]) -> void:
	var kept_apart: Dictionary[Array, bool] = {}
	for place in places:
		if place.node is Joint2D:
			_add(draft, place, kept_apart)
	for node in draft.body_of:
		for other in (node as PhysicsBody2D).get_collision_exceptions():
			if other == node or not draft.body_of.has(other):
				continue
			var a := draft.body_of[node]
			var b := draft.body_of[other]
			if not kept_apart.has(_pair(a, b)):
				kept_apart[_pair(a, b)] = true
				draft.joints.append(_between("filter", a, b))


static func _add(draft: Draft, place: Place, kept_apart: Dictionary[Array, bool]) -> void:
	var joint := place.node as Joint2D
	var a := _body_at(draft, joint, joint.node_a)
	var b := _body_at(draft, joint, joint.node_b)
	if a == null or b == null or a == b:
		draft.report.warn(place.path, "it is left out: it does not join two exported bodies")
		return
	var fields := {"name": draft.name_for(place.path)}
	var settable := Fields.OF_JOINT
	if joint is PinJoint2D:
		fields.merge(_pin(draft, place, a, b))
		settable = settable + Fields.OF_PIN
	elif joint is GrooveJoint2D:
		fields.merge(_groove(draft, place, a, b))
	else:
		fields.merge(_spring(draft, place, a, b))
	if joint.disable_collision:
		kept_apart[_pair(a, b)] = true
	else:
		fields["connected_collision"] = true
	var metadata := draft.metadata(place.path, joint)
	metadata.set_fields(fields, settable)
	metadata.set_labels(fields)
	metadata.warn_of_others(settable)
	if fields.get("enable_limit", false) and is_same(fields.get("max_motor_effort"), "inf"):
		draft.report.fail(place.path, "a motor that meets a limit needs pawl_max_motor_effort")
	Fields.check(draft.report, place.path, fields)
	draft.joints.append(fields)


static func _pin(draft: Draft, place: Place, a: Body, b: Body) -> Dictionary:
	var pin := place.node as PinJoint2D
	var units := draft.units
	var fields := _between("revolute", a, b)
	fields.merge(_anchors(draft, place, a, b, 0))
	if pin.angular_limit_enabled:
		if pin.angular_limit_lower > pin.angular_limit_upper:
			draft.report.fail(place.path, "its lower limit is above its upper limit")
		fields["enable_limit"] = true
		fields["lower"] = units.angle(pin.angular_limit_upper)
		fields["upper"] = units.angle(pin.angular_limit_lower)
	if pin.motor_enabled:
		fields["enable_motor"] = true
		fields["motor_speed"] = units.angle(pin.motor_target_velocity)
		fields["max_motor_effort"] = "inf"
	if pin.softness > 0:
		fields.merge(Springs.of_pin(pin, a, b))
	return fields


static func _groove(draft: Draft, place: Place, a: Body, b: Body) -> Dictionary:
	var groove := place.node as GrooveJoint2D
	var fields := _between("line", a, b)
	fields.merge(_anchors(draft, place, a, b, groove.initial_offset))
	var down := a.local(place.transform).y
	if down == Vector2.ZERO:
		draft.report.fail(place.path, "its scale is 0, so the groove has no direction")
	fields["axis"] = draft.units.vector(down.normalized() * draft.units.pixels_per_meter)
	var travel := draft.units.length(groove.length * down.length())
	fields["lower"] = minf(0, travel)
	fields["upper"] = maxf(0, travel)
	return fields


static func _spring(draft: Draft, place: Place, a: Body, b: Body) -> Dictionary:
	var spring := place.node as DampedSpringJoint2D
	var fields := _between("distance", a, b)
	fields.merge(_anchors(draft, place, a, b, spring.length))
	if spring.rest_length != 0:
		fields["length"] = draft.units.length(spring.rest_length)
	if spring.stiffness <= 0 and spring.damping > 0:
		draft.report.warn(place.path, "it has no stiffness, so its damping is left out")
	fields["enable_spring"] = true
	fields.merge(Springs.of_spring(spring, a, b))
	return fields


## A is held at the joint's origin, and B at [param offset] down from it.
static func _anchors(draft: Draft, place: Place, a: Body, b: Body, offset: float) -> Dictionary:
	return {
		"anchor_a": draft.units.vector(a.local(place.transform).origin),
		"anchor_b": draft.units.vector(b.local(place.transform) * Vector2(0, offset)),
	}


static func _between(type: String, a: Body, b: Body) -> Dictionary:
	return {"type": type, "body_a": a.fields["name"], "body_b": b.fields["name"]}


static func _body_at(draft: Draft, joint: Joint2D, path: NodePath) -> Body:
	if path.is_absolute() and not joint.is_inside_tree():
		return null
	var node := joint.get_node_or_null(path)
	return draft.body_of[node] if node != null and draft.body_of.has(node) else null


static func _pair(a: Body, b: Body) -> Array:
	return [a.path, b.path] if a.path < b.path else [b.path, a.path]
