@tool
extends RefCounted
## What one tile of a TileSet is to Pawl: shapes, a tag and data.

const Collider := preload("collider.gd")
const Draft := preload("draft.gd")
const Fields := preload("fields.gd")
const Filters := preload("filters.gd")
const Geometry := preload("geometry.gd")
const Metadata := preload("metadata.gd")
const Place := preload("place.gd")
const TileCell := preload("tile_cell.gd")


## A convex piece, about the tile's centre.
class Piece:
	extends RefCounted
	var points: PackedVector2Array
	var fields: Dictionary
	var layer := 1
	var mask := Filters.ALL


var path: String
var labels: Dictionary = {}
## It has neither shapes nor custom data of its own.
var is_scenery := true
var _draft: Draft
var _pieces: Array[Piece] = []


func _init(draft: Draft, place: Place, cell: TileCell) -> void:
	_draft = draft
	path = "%s, %s" % [place.path, cell.describe()]
	var tile := cell.data()
	if tile == null:
		if not cell.exists():
			draft.report.warn(path, "the tile set has no such tile, so its cells are empty")
		return
	var layer := place.node as TileMapLayer
	var metadata := Metadata.new(draft.report, path, _custom_data(layer.tile_set, tile))
	var id := cell.id
	labels["data"] = {"tile.source": id.x, "tile.x": id.y, "tile.y": id.z, "tile.alternative": id.w}
	metadata.set_labels(labels)
	metadata.warn_of_others(Fields.OF_SHAPE)
	if not layer.collision_enabled:
		return

	var overrides := {}
	draft.metadata(place.path, place.annotated).set_fields(overrides, Fields.OF_SHAPE)
	metadata.set_fields(overrides, Fields.OF_SHAPE)
	for physics_layer in layer.tile_set.get_physics_layers_count():
		_read_polygons(place, cell, physics_layer, overrides)
	if _pieces.is_empty() and Collider.role_of(overrides, false) == Filters.Role.SENSOR:
		var half := Vector2(layer.tile_set.tile_size) / 2
		var whole := Piece.new()
		whole.points = [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]
		whole.fields = overrides
		_pieces.append(whole)
	is_scenery = is_scenery and _pieces.is_empty()


## Whether all its corners lie in [param room], about its centre.
func lies_within(room: Rect2) -> bool:
	for piece in _pieces:
		for point in piece.points:
			if not room.has_point(point):
				return false
	return true


## [param transform] starts at the tile's centre. [param reach] is as for [method Convex.split].
func shapes(transform: Transform2D, reach: float) -> Array[Dictionary]:
	var all: Array[Dictionary] = []
	var geometry := Geometry.new(_draft.report, _draft.units, path, transform)
	for piece in _pieces:
		var polygons := geometry.of_convex(piece.points, reach)
		if polygons.is_empty():
			_draft.report.warn(path, "a part of its shape is too thin, and is left out")
		for shape in polygons:
			shape.merge(piece.fields)
			var role := Collider.role_of(shape, false)
			_draft.filters.add(path, shape, role, piece.layer, piece.mask)
			all.append(shape)
	return all


func _custom_data(tile_set: TileSet, tile: TileData) -> Dictionary[String, Variant]:
	var values: Dictionary[String, Variant] = {}
	for index in tile_set.get_custom_data_layers_count():
		var key := tile_set.get_custom_data_layer_name(index)
		var value: Variant = tile.get_custom_data_by_layer_id(index)
		# Every tile has every layer, so only a value that is not blank says something.
		if value:
			is_scenery = false
		if value or (value != null and not key.begins_with(Metadata.PREFIX)):
			values[key if key else str(index)] = value
	return values


func _read_polygons(place: Place, cell: TileCell, index: int, overrides: Dictionary) -> void:
	var tile_set := (place.node as TileMapLayer).tile_set
	var tile := cell.data()
	for polygon in tile.get_collision_polygons_count(index):
		var material := tile_set.get_physics_layer_physics_material(index)
		var fields := _draft.surfaces.fields_of(place.path, material, false)
		if tile.is_collision_polygon_one_way(index, polygon):
			fields["one_way"] = true
		var velocity := tile.get_constant_linear_velocity(index)
		if velocity != Vector2.ZERO:
			var speed := _draft.surfaces.speed_along(path, velocity, place.transform.get_rotation())
			fields["surface_speed"] = _draft.units.length(speed)
		if tile.get_constant_angular_velocity(index) != 0:
			_draft.report.warn(path, "its constant angular velocity is left out")
		fields.merge(overrides, true)
		var outline := tile.get_collision_polygon_points(index, polygon)
		if outline.size() < 3:
			continue
		for points in Geometry2D.decompose_polygon_in_convex(outline):
			var piece := Piece.new()
			piece.points = cell.flips() * points
			piece.fields = fields
			piece.layer = tile_set.get_physics_layer_collision_layer(index)
			piece.mask = tile_set.get_physics_layer_collision_mask(index)
			_pieces.append(piece)
