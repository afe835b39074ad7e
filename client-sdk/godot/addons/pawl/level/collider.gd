@tool
extends RefCounted
## One shape owner of a body or an area: usually a CollisionShape2D or a CollisionPolygon2D.

const Body := preload("body.gd")
const Collider := preload("collider.gd")
const Convex := preload("convex.gd")
const Draft := preload("draft.gd")
const Fields := preload("fields.gd")
const Filters := preload("filters.gd")
const Geometry := preload("geometry.gd")
const Place := preload("place.gd")

var place: Place
var path: String
## Null if a script made the owner.
var node: Node2D
## In the frame of its body or area.
var transform: Transform2D
## Godot has already cut a polygon into convex shapes.
var shapes: Array[Shape2D] = []
var one_way: bool


## Those that are not disabled, in the order of the tree.
static func list(draft: Draft, of: Place) -> Array[Collider]:
	var object := of.node as CollisionObject2D
	var colliders: Array[Collider] = []
	for id in object.get_shape_owners():
		var collider := Collider.new()
		collider._read(of, id)
		if object.is_shape_owner_disabled(id):
			continue
		if collider.node != null and is_same(collider.node.get_meta(&"pawl_skip", false), true):
			continue
		var polygon := collider.node as CollisionPolygon2D
		if not collider.shapes.is_empty():
			colliders.append(collider)
			if polygon != null and not collider._fills(polygon):
				var message := "its outline crosses itself, so Godot's pieces do not match it"
				draft.report.warn(collider.path, message)
		elif polygon != null and polygon.polygon.size() >= 3:
			draft.report.fail(collider.path, "Godot cannot cut it up; does it cross itself?")
		else:
			draft.report.warn(collider.path, "it has no shape, and is left out")
	colliders.sort_custom(func(a: Collider, b: Collider) -> bool: return a._order() < b._order())
	return colliders


func in_level() -> Transform2D:
	return place.transform * transform


## The rotation of a body whose top is the side from which this is solid.
func one_way_rotation() -> float:
	return in_level().y.orthogonal().angle()


## Gives [param body] the shapes, with [param shared] fields unless metadata sets others.
func add_to(draft: Draft, body: Body, shared: Dictionary) -> void:
	var object := place.node as CollisionObject2D
	var fields := shared.duplicate(true)
	draft.metadata(place.path, object).set_fields(fields, Fields.OF_SHAPE)
	if node != null:
		var metadata := draft.metadata(path, node)
		metadata.set_fields(fields, Fields.OF_SHAPE)
		metadata.warn_of_others(Fields.OF_SHAPE)
		if metadata.has_labels():
			draft.report.warn(path, "a shape has no tag or data; put the metadata on its body")

	var role := role_of(fields, body.is_dynamic())
	var mask := object.collision_mask
	if object is Area2D and not (object as Area2D).monitoring and not acts_on_bodies(fields):
		mask = 0
	var geometry := Geometry.new(
		draft.report, draft.units, path, body.local(place.transform) * transform
	)
	for shape in shapes:
		for made in geometry.of_shape(shape):
			made.merge(fields)
			if acts_on_bodies(made) and made["type"] in ["segment", "chain"]:
				draft.report.fail(path, "lines have no inside for gravity or a fluid to fill")
			draft.filters.add(place.path, made, role, object.collision_layer, mask)
			body.shapes.append(made)


static func acts_on_bodies(fields: Dictionary) -> bool:
	return fields.has("fluid") or fields.has("force_area")


static func role_of(fields: Dictionary, moves: bool) -> Filters.Role:
	if fields.get("sensor", false) or acts_on_bodies(fields):
		return Filters.Role.SENSOR
	return Filters.Role.MOVER if moves else Filters.Role.FIXED


func _read(of: Place, id: int) -> void:
	var object := of.node as CollisionObject2D
	var source := object.shape_owner_get_owner(id)
	place = of
	path = of.path
	transform = object.shape_owner_get_transform(id)
	if source is CollisionShape2D or source is CollisionPolygon2D:
		node = source as Node2D
		path = of.path_of(node.name)
		# Outside the tree the owner's copy is stale.
		transform = node.transform
	one_way = object.is_shape_owner_one_way_collision_enabled(id)
	for index in object.shape_owner_get_shape_count(id):
		shapes.append(object.shape_owner_get_shape(id, index))


func _fills(polygon: CollisionPolygon2D) -> bool:
	if polygon.build_mode == CollisionPolygon2D.BUILD_SEGMENTS:
		return true
	var area := 0.0
	for piece: ConvexPolygonShape2D in shapes:
		area += Convex.area(piece.points)
	return absf(area - Convex.area(polygon.polygon)) <= 0.001 * area


func _order() -> int:
	return node.get_index() if node != null else -1
