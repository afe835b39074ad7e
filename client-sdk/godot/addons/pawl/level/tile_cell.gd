@tool
extends RefCounted
## What a cell of a TileMapLayer holds: a tile of a source, and its flips.

const FLIP_H := TileSetAtlasSource.TRANSFORM_FLIP_H
const FLIP_V := TileSetAtlasSource.TRANSFORM_FLIP_V
const TRANSPOSE := TileSetAtlasSource.TRANSFORM_TRANSPOSE

## The source, the atlas coordinates, and the alternative with its flips.
var id: Vector4i
var _source: TileSetSource
var _coords: Vector2i
var _alternative: int


func _init(tile_set: TileSet, tile_id: Vector4i) -> void:
	id = tile_id
	_source = tile_set.get_source(id.x) if tile_set.has_source(id.x) else null
	_coords = Vector2i(id.y, id.z)
	_alternative = id.w & ~(FLIP_H | FLIP_V | TRANSPOSE)


static func id_at(layer: TileMapLayer, coords: Vector2i) -> Vector4i:
	var atlas := layer.get_cell_atlas_coords(coords)
	var alternative := layer.get_cell_alternative_tile(coords)
	return Vector4i(layer.get_cell_source_id(coords), atlas.x, atlas.y, alternative)


## Sorted, so that an export does not depend on the order of painting.
static func scene_cells(layer: TileMapLayer) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for index in layer.tile_set.get_source_count():
		var source := layer.tile_set.get_source_id(index)
		if layer.tile_set.get_source(source) is TileSetScenesCollectionSource:
			cells.append_array(layer.get_used_cells_by_id(source))
	cells.sort()
	return cells


func exists() -> bool:
	if _source == null or not _source.has_tile(_coords):
		return false
	return _source.has_alternative_tile(_coords, _alternative)


func data() -> TileData:
	var atlas := _source as TileSetAtlasSource
	return atlas.get_tile_data(_coords, _alternative) if atlas != null and exists() else null


func scene() -> PackedScene:
	var scenes := _source as TileSetScenesCollectionSource
	return scenes.get_scene_tile_scene(_alternative) if scenes != null and exists() else null


func flips() -> Transform2D:
	var turned := Transform2D.IDENTITY
	if id.w & TRANSPOSE:
		turned = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	return turned.scaled(Vector2(-1 if id.w & FLIP_H else 1, -1 if id.w & FLIP_V else 1))


func describe() -> String:
	return "tile %s:%d of source %d" % [_coords, _alternative, id.x]
