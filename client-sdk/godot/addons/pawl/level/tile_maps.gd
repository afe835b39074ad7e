@tool
extends RefCounted
## A TileMapLayer is a body with a tile map, or with plain shapes if its grid is not rectangular.

const Bodies := preload("bodies.gd")
const Body := preload("body.gd")
const Draft := preload("draft.gd")
const Fields := preload("fields.gd")
const Place := preload("place.gd")
const TileCell := preload("tile_cell.gd")
const TileKind := preload("tile_kind.gd")
const TileMaps := preload("tile_maps.gd")

const MAX_CELLS := 4_194_304
const MAX_SIDE := 65_536
const MAX_SIDE_METERS := 100_000
const MAX_KINDS := 16_384
const MAX_SHAPES_OF_KIND := 64

var _draft: Draft
var _place: Place
var _layer: TileMapLayer
var _cells: Dictionary[Vector4i, Array] = {}
## In the order of their numbers.
var _kinds: Dictionary[Vector4i, TileKind] = {}


static func add(draft: Draft, place: Place) -> void:
	var layer := place.node as TileMapLayer
	if not layer.enabled or layer.get_used_rect().size == Vector2i.ZERO:
		return
	if layer.tile_set == null:
		draft.report.warn(place.path, "it has no tile set, and is left out")
		return
	TileMaps.new(draft, place)._add()


func _init(draft: Draft, place: Place) -> void:
	_draft = draft
	_place = place
	_layer = place.node as TileMapLayer


func _add() -> void:
	if not _find_kinds() and not _draft.metadata(_place.path, _place.annotated).has_labels():
		return
	var report := _draft.report
	if _place.annotated.has_method(&"_use_tile_data_runtime_update"):
		report.warn(_place.path, "what its script changes in tiles at run time is left out")
	if _place.carrier != null:
		report.warn(_place.path, "it will not follow the moving body that it is under")
	var transform := _place.transform
	var is_skewed := absf(transform.x.normalized().dot(transform.y.normalized())) > 1e-5
	if not is_skewed and _layer.tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE:
		_add_grid()
		return
	report.warn(_place.path, "its grid is not rectangular, so its tiles become plain shapes")
	var body := _add_body(transform.origin)
	Bodies.annotate(_draft, _place, body, Fields.OF_TILE_MAP)
	for id in _kinds:
		_add_as_shapes(body, id)


## Tagged tiles come first, used or not, so that painting does not change their numbers.
## Returns whether any cell holds more than scenery.
func _find_kinds() -> bool:
	for coords in _layer.get_used_cells():
		var list: Array = _cells.get_or_add(TileCell.id_at(_layer, coords), [])
		list.append(coords)
	var used: Array[Vector4i] = _cells.keys()
	used.sort()
	var any := false
	for id: Vector4i in _tagged_tiles() + used:
		if _kinds.has(id):
			continue
		var kind := TileKind.new(_draft, _place, TileCell.new(_layer.tile_set, id))
		if not kind.is_scenery:
			_kinds[id] = kind
			any = any or _cells.has(id)
	return any


func _tagged_tiles() -> Array[Vector4i]:
	var tile_set := _layer.tile_set
	var ids: Array[Vector4i] = []
	if tile_set.get_custom_data_layer_by_name("pawl_tag") < 0:
		return ids
	for source_index in tile_set.get_source_count():
		var source := tile_set.get_source_id(source_index)
		var atlas := tile_set.get_source(source) as TileSetAtlasSource
		for tile_index in atlas.get_tiles_count() if atlas != null else 0:
			var coords := atlas.get_tile_id(tile_index)
			for index in atlas.get_alternative_tiles_count(coords):
				var alternative := atlas.get_alternative_tile_id(coords, index)
				if atlas.get_tile_data(coords, alternative).get_custom_data("pawl_tag"):
					ids.append(Vector4i(source, coords.x, coords.y, alternative))
	ids.sort()
	return ids


## Its top is the layer's, for one-way tiles. So a mirrored layer has its columns in reverse.
func _add_body(origin: Vector2) -> Body:
	var type := "kinematic" if _layer.use_kinematic_bodies else "static"
	return _draft.add_body(_place.path, type, origin, _place.transform.y.orthogonal().angle())


func _add_grid() -> void:
	var transform := _place.transform
	var used := _layer.get_used_rect()
	var mirrored := transform.determinant() < 0
	var tile_size := Vector2(_layer.tile_set.tile_size)
	var scale := Vector2(transform.x.length(), transform.y.length())
	var size := tile_size * scale
	if not _fits(used.size, size):
		return
	var corner := Vector2(used.end.x if mirrored else used.position.x, used.end.y)
	var body := _add_body(transform * (corner * tile_size))
	var first := Vector2i(used.end.x - 1 if mirrored else used.position.x, used.end.y - 1)
	body.fields["data"] = {"first_cell.x": first.x, "first_cell.y": first.y}
	Bodies.annotate(_draft, _place, body, Fields.OF_TILE_MAP)

	var from_center := Transform2D(
		Vector2(-scale.x if mirrored else scale.x, 0),
		Vector2(0, scale.y),
		Vector2(size.x, -size.y) / 2
	)
	var overhang := Vector2.ONE * minf(size.x, size.y) / scale
	var room := Rect2(-tile_size / 2 - overhang, tile_size + 2 * overhang)
	var reach := (Vector2(used.size) * size).length()
	var tiles: PackedInt32Array = []
	tiles.resize(used.get_area())
	var kinds: Array[Dictionary] = []
	for id in _kinds:
		var kind := _kinds[id]
		var shapes := kind.shapes(from_center, reach)
		if shapes.size() > MAX_SHAPES_OF_KIND or not kind.lies_within(room):
			var message := "it is too large or intricate for a cell, so digging leaves its shapes"
			_draft.report.warn(kind.path, message)
			_add_as_shapes(body, id)
			shapes = []
		for shape in shapes:
			Fields.check(_draft.report, kind.path, shape)
		kinds.append(kind.labels.merged({"shapes": shapes}))
		for coords: Vector2i in _cells.get(id, []):
			var cell := (coords - first).abs()
			tiles[cell.y * used.size.x + cell.x] = kinds.size()
	body.fields["tile_map"] = {
		"tile_size": [_draft.units.length(size.x), _draft.units.length(size.y)],
		"width": used.size.x,
		"height": used.size.y,
		"kinds": kinds,
		"tiles": tiles,
	}


func _fits(cells: Vector2i, size: Vector2) -> bool:
	var meters := [_draft.units.length(size.x), _draft.units.length(size.y)]
	var extent := Vector2(cells + Vector2i.ONE) * size
	var flaw := ""
	if cells.x * cells.y > MAX_CELLS or maxi(cells.x, cells.y) > MAX_SIDE:
		var numbers := [cells.x, cells.y, MAX_CELLS, MAX_SIDE]
		flaw = "it spans %d by %d cells; the limit is %d, with %d to a side" % numbers
	elif meters.min() < 0.01 or meters.max() > 1000:
		flaw = "a cell is %s by %s m, and must be from 0.01 to 1000 m" % meters
	elif _draft.units.length(maxf(extent.x, extent.y)) > MAX_SIDE_METERS:
		flaw = "it must be under %d m on each side" % MAX_SIDE_METERS
	elif _kinds.size() > MAX_KINDS:
		flaw = "it has %d kinds of tile, and the limit is %d" % [_kinds.size(), MAX_KINDS]
	if flaw:
		_draft.report.fail(_place.path, flaw)
	else:
		_draft.count_tile_map(_place.path, cells)
	return flaw.is_empty()


func _add_as_shapes(body: Body, id: Vector4i) -> void:
	var cells: Array = _cells.get(id, [])
	cells.sort()
	var to_body := body.local(_place.transform)
	for coords: Vector2i in cells:
		var transform := to_body.translated_local(_layer.map_to_local(coords))
		body.shapes.append_array(_kinds[id].shapes(transform, 0))
