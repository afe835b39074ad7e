@tool
extends RefCounted
## Lists a level's nodes in the order of the tree, with the scenes that its tile maps place.

const Place := preload("place.gd")
const Report := preload("report.gd")
const TileCell := preload("tile_cell.gd")

## Bounds scene tiles, which may hold each other without end.
const MAX_INSTANCES := 100_000
const MAX_TILE_NESTING := 8

var top: Place
var places: Array[Place] = []
var _report: Report
var _instances: Array[Node] = []
var _tile_nesting := 0
## In the tree a map has instances of its own, which are passed over: their names are not stable.
var _scenes_of_maps: Dictionary[Array, bool] = {}


func _init(root: Node, report: Report) -> void:
	_report = report
	top = _place(root, Place.new(), ".")
	_visit(top)


func free_instances() -> void:
	for instance in _instances:
		instance.free()
	_instances.clear()


func _place(node: Node, parent: Place, path: String) -> Place:
	var place := Place.new()
	place.node = node
	place.annotated = parent.node if _is_old_layer(node, parent.node) else node
	place.path = path
	var inherits := node.process_mode == Node.PROCESS_MODE_INHERIT
	place.disabled = (
		parent.disabled if inherits else node.process_mode == Node.PROCESS_MODE_DISABLED
	)
	var item := node as CanvasItem
	if item != null:
		place.transform = item.get_transform()
		if not item.top_level:
			place.transform = parent.transform * place.transform
			place.carrier = parent.node if _moves(parent.node) else parent.carrier
	return place


func _visit(place: Place) -> void:
	var node := place.node
	if is_same(node.get_meta(&"pawl_skip", false), true):
		return
	if not place.transform.is_finite():
		_report.fail(place.path, "its transform is not finite")
		return
	if node is InstancePlaceholder or node is MissingNode:
		_report.warn(place.path, "it is not loaded, and so is left out")
	elif node is Viewport and node.get_child_count() > 0:
		_report.warn(place.path, "bodies in this viewport share one world with all the others")
	elif node is CollisionShape2D or node is CollisionPolygon2D:
		if node.get_parent() is not CollisionObject2D:
			_report.warn(place.path, "its parent is no body or area, so it is left out")
	places.append(place)

	if node is TileMapLayer:
		_visit_scene_tiles(place)
	# A TileMap keeps its layers as internal children.
	for child in node.get_children(node is TileMap):
		if child.owner != null or not _scenes_of_maps.has([node, child.scene_file_path]):
			_visit(_place(child, place, place.path_of(child.name)))


func _visit_scene_tiles(place: Place) -> void:
	var layer := place.node as TileMapLayer
	if layer.tile_set == null or not layer.enabled:
		return
	for coords in TileCell.scene_cells(layer):
		var cell := TileCell.new(layer.tile_set, TileCell.id_at(layer, coords))
		var scene := cell.scene()
		if scene == null:
			continue
		if _instances.size() == MAX_INSTANCES or _tile_nesting == MAX_TILE_NESTING:
			var limits := [MAX_INSTANCES, MAX_TILE_NESTING]
			_report.fail(top.path, "scene tiles are limited to %d, nested %d deep" % limits)
			break
		_scenes_of_maps[[place.annotated, scene.resource_path]] = true
		var path := place.path_of("%d,%d" % [coords.x, coords.y])
		var instance := scene.instantiate()
		if instance == null:
			_report.fail(path, "its scene cannot be instantiated")
			continue
		_instances.append(instance)
		var spot := Place.new()
		spot.transform = place.transform * cell.flips().translated(layer.map_to_local(coords))
		spot.disabled = place.disabled
		spot.carrier = place.carrier
		_tile_nesting += 1
		_visit(_place(instance, spot, path))
		_tile_nesting -= 1


static func _is_old_layer(node: Node, parent: Node) -> bool:
	return parent is TileMap and node is TileMapLayer and node not in parent.get_children()


static func _moves(node: Node) -> bool:
	return node is RigidBody2D or node is CharacterBody2D or node is AnimatableBody2D
