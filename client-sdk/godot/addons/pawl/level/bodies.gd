@tool
extends RefCounted
## Static, animatable, rigid and character bodies, and markers.

const Body := preload("body.gd")
const Collider := preload("collider.gd")
const Draft := preload("draft.gd")
const Fields := preload("fields.gd")
const Mass := preload("mass.gd")
const Place := preload("place.gd")
const World := preload("world.gd")

const STEEPEST_SLOPE := 1.5


static func add(draft: Draft, place: Place) -> void:
	var node := place.node as PhysicsBody2D
	var colliders := Collider.list(draft, place)
	var type := _type_of(place)
	var rotation := _rotation_of(draft, place, colliders, type)
	var body := draft.add_body(place.path, type, place.transform.origin, rotation)
	draft.body_of[node] = body
	if place.disabled and node.disable_mode == CollisionObject2D.DISABLE_MODE_REMOVE:
		body.fields["enabled"] = false
	if node is RigidBody2D:
		_describe_rigid(draft, place, body, colliders)
	elif node is CharacterBody2D and body.is_dynamic():
		_describe_character(draft, node as CharacterBody2D, body)
	annotate(draft, place, body, Fields.OF_BODY)

	if node is RigidBody2D:
		# pawl_mass may have changed the mass.
		var mass: float = body.fields["mass"]
		body.fields["inertia"] *= maxf(0, mass) / (node as RigidBody2D).mass
	var is_driven := body.fields.has("velocity") or body.fields.has("spin")
	if is_driven and type == "static":
		draft.report.fail(place.path, "a static body cannot move; make it an AnimatableBody2D")
	elif node is AnimatableBody2D and not is_driven:
		draft.report.warn(place.path, "animation is left out: it stands still until rules move it")
	elif node is CharacterBody2D and type == "kinematic" and not node.has_meta(&"pawl_character"):
		draft.report.warn(place.path, "with no script or pawl_character, it is a platform")
	if place.carrier != null and not body.is_dynamic():
		draft.report.warn(place.path, "it will not follow the moving body that it is under")
	for collider in colliders:
		var holder := _holder_of(draft, collider, body)
		collider.add_to(draft, holder, _surface_of(draft, collider, holder))


## Any other node with a tag, and a root with data, is a body with no shapes.
static func add_marker(draft: Draft, place: Place) -> void:
	var node := place.node
	var is_shape := node is CollisionShape2D or node is CollisionPolygon2D
	if node is TileMap or (is_shape and node.get_parent() is CollisionObject2D):
		return
	var metadata := draft.metadata(place.path, node)
	if node.has_meta(&"pawl_tag") or (place.path == "." and metadata.has_labels()):
		var transform := place.transform
		var body := draft.add_body(place.path, "static", transform.origin, transform.get_rotation())
		metadata.set_labels(body.fields)
		if place.carrier != null:
			draft.report.warn(place.path, "it will not follow the moving body that it is under")
	metadata.warn_of_others([])


static func annotate(draft: Draft, place: Place, body: Body, settable: PackedStringArray) -> void:
	var metadata := draft.metadata(place.path, place.annotated)
	metadata.set_fields(body.fields, settable)
	metadata.set_labels(body.fields)
	metadata.warn_of_others(settable + Fields.OF_SHAPE)
	if body.fields.has("character") and not body.is_dynamic():
		draft.report.fail(place.path, "only a body that moves freely can be a character")


static func _type_of(place: Place) -> String:
	var node := place.node as PhysicsBody2D
	if place.disabled and node.disable_mode == CollisionObject2D.DISABLE_MODE_MAKE_STATIC:
		return "static"
	var rigid := node as RigidBody2D
	if rigid != null and rigid.freeze:
		return "static" if rigid.freeze_mode == RigidBody2D.FREEZE_MODE_STATIC else "kinematic"
	if node is StaticBody2D:
		return "kinematic" if node is AnimatableBody2D else "static"
	return "kinematic" if node is CharacterBody2D and not _walks(node) else "dynamic"


## Without a script a CharacterBody2D stands still, and levels use such ones as platforms.
static func _walks(node: Node) -> bool:
	if node.has_meta(&"pawl_character"):
		return not is_same(node.get_meta(&"pawl_character"), false)
	return node.get_script() != null


## Pawl's one-way shapes are solid from their body's top, so one that moves is turned to suit.
static func _rotation_of(
	draft: Draft, place: Place, colliders: Array[Collider], type: String
) -> float:
	var rotation := place.transform.get_rotation()
	for collider in colliders:
		if not collider.one_way or type == "static":
			continue
		if _same_angle(rotation, collider.one_way_rotation()):
			break
		draft.report.warn(place.path, "its angle in Pawl is that of its one-way shape")
		return collider.one_way_rotation()
	return rotation


## A one-way shape that faces another way than its static body gets a body of its own.
static func _holder_of(draft: Draft, collider: Collider, body: Body) -> Body:
	var rotation := collider.one_way_rotation()
	if not collider.one_way or _same_angle(rotation, body.frame.get_rotation()):
		return body
	if body.fields["type"] != "static" or collider.node == null:
		draft.report.fail(collider.path, "the one-way shapes of this body must all face one way")
		return body
	var holder := draft.add_body(collider.path, "static", collider.in_level().origin, rotation)
	for key: String in ["tag", "data", "enabled"]:
		if body.fields.has(key):
			holder.fields[key] = body.fields[key]
	return holder


static func _surface_of(draft: Draft, collider: Collider, body: Body) -> Dictionary:
	var place := collider.place
	var material: PhysicsMaterial = place.node.get(&"physics_material_override")
	var fields := draft.surfaces.fields_of(place.path, material, body.is_dynamic())
	if collider.one_way:
		fields["one_way"] = true
	var fixed := place.node as StaticBody2D
	if fixed == null:
		return fields
	var placed := collider.in_level()
	var velocity := fixed.constant_linear_velocity
	var speed := draft.surfaces.speed_along(place.path, velocity, placed.get_rotation())
	var circle := collider.shapes[0] as CircleShape2D
	if circle != null and collider.transform.origin.is_zero_approx():
		speed += fixed.constant_angular_velocity * circle.radius * placed.x.length()
	elif fixed.constant_angular_velocity != 0:
		draft.report.warn(collider.path, "only a centred circle keeps a constant angular velocity")
	if speed != 0:
		fields["surface_speed"] = draft.units.length(speed)
	return fields


static func _describe_rigid(
	draft: Draft, place: Place, body: Body, colliders: Array[Collider]
) -> void:
	var rigid := place.node as RigidBody2D
	var units := draft.units
	var mass := Mass.new(rigid, colliders, body.local(place.transform))
	var fields := body.fields
	fields["mass"] = rigid.mass
	fields["inertia"] = units.inertia(mass.inertia)
	fields["center_of_mass"] = units.vector(mass.center)
	fields["linear_damping"] = _damping("linear", rigid.linear_damp, rigid.linear_damp_mode)
	fields["angular_damping"] = _damping("angular", rigid.angular_damp, rigid.angular_damp_mode)
	if rigid.gravity_scale != 1:
		fields["gravity_scale"] = rigid.gravity_scale
	if rigid.lock_rotation or mass.inertia == 0:
		fields["fixed_rotation"] = true
	if rigid.continuous_cd != RigidBody2D.CCD_MODE_DISABLED:
		fields["bullet"] = true
	if not body.is_dynamic():
		return
	if rigid.sleeping:
		fields["awake"] = false
	else:
		if rigid.linear_velocity != Vector2.ZERO:
			fields["velocity"] = units.vector(rigid.linear_velocity)
		if rigid.angular_velocity != 0 and not fields.has("fixed_rotation"):
			fields["spin"] = units.angle(rigid.angular_velocity)
	_warn_of_rigid(draft, place)


static func _warn_of_rigid(draft: Draft, place: Place) -> void:
	var rigid := place.node as RigidBody2D
	var report := draft.report
	if not place.transform.get_scale().is_equal_approx(Vector2.ONE):
		report.warn(place.path, "it keeps its scale, which Godot would undo as the game starts")
	if rigid.constant_force != Vector2.ZERO or rigid.constant_torque != 0:
		report.warn(place.path, "its constant force and torque are left out; apply them in rules")
	if rigid.custom_integrator:
		report.warn(place.path, "its custom integrator is left out, so gravity and damping act")
	if not rigid.can_sleep:
		report.warn(place.path, "it can sleep, unless the root has pawl_sleep set to false")
	if rigid is PhysicalBone2D:
		report.warn(place.path, "it becomes a rigid body, which does not follow its bone")


static func _damping(kind: String, own: float, mode: RigidBody2D.DampMode) -> float:
	var default: float = ProjectSettings.get_setting("physics/2d/default_%s_damp" % kind)
	return own if mode == RigidBody2D.DAMP_MODE_REPLACE else own + default


static func _describe_character(draft: Draft, character: CharacterBody2D, body: Body) -> void:
	# That of a new RigidBody2D, so that it can push one.
	body.fields["mass"] = 1.0
	body.fields["fixed_rotation"] = true
	if character.velocity != Vector2.ZERO:
		body.fields["velocity"] = draft.units.vector(character.velocity)
	if character.motion_mode == CharacterBody2D.MOTION_MODE_FLOATING:
		body.fields["gravity_scale"] = 0.0
		return
	body.fields["character"] = {"max_slope": minf(character.floor_max_angle, STEEPEST_SLOPE)}
	if character.floor_max_angle > STEEPEST_SLOPE:
		draft.report.warn(body.path, "its floor_max_angle is lowered to 86 degrees")
	if not character.up_direction.is_equal_approx(-World.gravity().normalized()):
		draft.report.warn(body.path, "its up_direction is left out: up is against gravity")


static func _same_angle(a: float, b: float) -> bool:
	return absf(angle_difference(a, b)) < 1e-3
