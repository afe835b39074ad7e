class_name PawlSceneTiles
extends RefCounted
## Finds the cell of each node that a tile map has placed as a scene tile.
##
## Godot does not tell, and the nodes' names are not stable. So they are known by their scene, and
## by where they were put.

const TileCell := preload("../level/tile_cell.gd")

const _FIRST_POSITION: StringName = &"_pawl_first_position"


## Call it for a map's child before a script or physics can move that.
static func note_position(child: Node) -> void:
	if not child.has_meta(_FIRST_POSITION):
		child.set_meta(_FIRST_POSITION, _position_of(child))


static func cells_of(layer: TileMapLayer) -> Dictionary[Node, Vector2i]:
	var cells: Dictionary[Node, Vector2i] = {}
	if layer.tile_set == null or not layer.enabled:
		return cells
	# A layer places its scenes at the end of a frame.
	layer.update_internals()
	var placed: Dictionary[Array, Array] = _placed_by(layer)
	var roots: Dictionary[PackedScene, Node] = {}
	for coords: Vector2i in TileCell.scene_cells(layer):
		var cell: TileCell = TileCell.new(layer.tile_set, TileCell.id_at(layer, coords))
		var scene: PackedScene = cell.scene()
		if scene == null:
			continue
		if not roots.has(scene):
			roots[scene] = scene.instantiate()
		var at: Vector2 = Vector2.ZERO
		if roots[scene] is CanvasItem:
			at = cell.flips() * _position_of(roots[scene]) + layer.map_to_local(coords)
		var candidates: Array = placed.get([roots[scene].scene_file_path, at.round()], [])
		if not candidates.is_empty():
			cells[candidates.pop_back()] = coords
	for root: Node in roots.values():
		root.free()
	return cells


static func _placed_by(layer: TileMapLayer) -> Dictionary[Array, Array]:
	var holder: Node = layer
	# An old TileMap holds the scenes of its internal layers.
	if layer.get_parent() is TileMap and layer not in layer.get_parent().get_children():
		holder = layer.get_parent()
	var placed: Dictionary[Array, Array] = {}
	for child: Node in holder.get_children():
		if child.owner == null and not child.is_queued_for_deletion():
			var at: Vector2 = child.get_meta(_FIRST_POSITION, _position_of(child))
			var alike: Array = placed.get_or_add([child.scene_file_path, at.round()], [])
			alike.append(child)
	return placed


static func _position_of(node: Node) -> Vector2:
	return (node as CanvasItem).get_transform().origin if node is CanvasItem else Vector2.ZERO
