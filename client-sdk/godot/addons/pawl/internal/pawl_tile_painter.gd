class_name PawlTilePainter
extends RefCounted
## Shows in a [TileMapLayer] what has been dug from its body, or placed in it.

const TileCell := preload("../level/tile_cell.gd")

var _layer: TileMapLayer
var _width: int
## Godot's coordinates of Pawl's first cell, and the way in which Pawl's cells count from it.
var _first_cell: Vector2i
var _direction: Vector2i
var _exported: PackedInt32Array
var _shown: PackedInt32Array
## What the level has in each cell that has been painted over.
var _covered: Dictionary[Vector2i, Vector4i] = {}


## [param body] is the layer's, from the JSON of an export.
func _init(layer: TileMapLayer, body: Dictionary) -> void:
	var tiles: Array = body["tile_map"]["tiles"]
	var x: int = body["data"]["first_cell.x"]
	var y: int = body["data"]["first_cell.y"]
	_layer = layer
	_width = body["tile_map"]["width"]
	_first_cell = Vector2i(x, y)
	_direction = Vector2i(1 if x == layer.get_used_rect().position.x else -1, -1)
	_exported = PackedInt32Array(tiles)
	_shown = _exported


func paint(world: PawlWorld, id: int) -> void:
	var tiles: PackedInt32Array = world.tiles(id)
	if not is_instance_valid(_layer) or tiles.size() != _shown.size():
		return
	for start: int in range(0, tiles.size(), _width):
		if tiles.slice(start, start + _width) == _shown.slice(start, start + _width):
			continue
		for index: int in range(start, start + _width):
			if tiles[index] != _shown[index]:
				_paint_cell(index, tiles[index], world.tile_data(id, tiles[index]))
	_shown = tiles


## Puts the level's own tiles back.
func restore() -> void:
	if is_instance_valid(_layer):
		for coords: Vector2i in _covered:
			_set_cell(coords, _covered[coords])
	_covered.clear()
	_shown = _exported


func _paint_cell(index: int, kind: int, data: Dictionary) -> void:
	@warning_ignore("integer_division")
	var coords: Vector2i = _first_cell + _direction * Vector2i(index % _width, index / _width)
	if not _covered.has(coords):
		_covered[coords] = TileCell.id_at(_layer, coords)
	# Scenery is no kind, so only the level knows what an empty cell showed.
	if kind == _exported[index]:
		_set_cell(coords, _covered[coords])
		return
	var source: int = data.get("tile.source", -1)
	var x: int = data.get("tile.x", -1)
	var y: int = data.get("tile.y", -1)
	var alternative: int = data.get("tile.alternative", -1)
	_set_cell(coords, Vector4i(source, x, y, alternative))


func _set_cell(coords: Vector2i, tile: Vector4i) -> void:
	_layer.set_cell(coords, tile.x, Vector2i(tile.y, tile.z), tile.w)
