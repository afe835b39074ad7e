extends "probing_suite.gd"
## Tile maps.

const SIZE := Vector2i(32, 24)
const SQUARE: PackedVector2Array = [
	Vector2(-16, -12), Vector2(16, -12), Vector2(16, 12), Vector2(-16, 12)
]
const HOOK: PackedVector2Array = [
	Vector2(-16, -12), Vector2(9, -12), Vector2(-6, -2), Vector2(16, 12), Vector2(-16, 7)
]
const TREE: PackedVector2Array = [Vector2(-5, 12), Vector2(0, -70), Vector2(9, 12)]
const SCENES := 9

var tile_set := TileSet.new()


func _init() -> void:
	tile_set.tile_size = SIZE
	for index in 2:
		tile_set.add_physics_layer()
		tile_set.set_physics_layer_collision_layer(index, 1 << index)
	for source: int in [0, 5]:
		var atlas := TileSetAtlasSource.new()
		atlas.texture = ImageTexture.create_from_image(Image.create(64, 16, false, Image.FORMAT_L8))
		tile_set.add_source(atlas, source)
		for column in 4:
			atlas.create_tile(Vector2i(column, 0))
			atlas.create_alternative_tile(Vector2i(column, 0))
	_outline(_tile(0, 0), 0, SQUARE)


func name_in_pawl(node: Node) -> String:
	var parent := node.get_parent()
	var layer := (parent.get_child(0, true) if parent is TileMap else parent) as TileMapLayer
	if layer != null:
		var cell := layer.local_to_map((node as Node2D).position)
		return "%s/%d,%d" % [super(layer), cell.x, cell.y]
	return super(node) + ("/Layer0" if node is TileMap else "")


func test_generated_maps_answer_queries_as_in_godot() -> void:
	_outline(_tile(0, 1), 0, HOOK)
	_outline(_tile(0, 1, 1), 1, HOOK)
	_outline(_tile(5, 0), 1, SQUARE)
	_outline(_tile(5, 0), 0, HOOK)
	_outline(_tile(5, 1, 1), 0, TREE)
	var scenes := TileSetScenesCollectionSource.new()
	scenes.create_scene_tile(load("res://fixtures/post.tscn") as PackedScene, 1)
	tile_set.add_source(scenes, SCENES)
	for number in 20:
		renew()
		random.seed = number
		tile_set.tile_shape = (number if number < 4 else 0) as TileSet.TileShape
		var scale := Vector2(random.randf_range(0.5, 2), random.randf_range(0.5, 2))
		scale *= Vector2(-1 if number & 1 else 1, -1 if number & 2 else 1)
		var rotation := random.randf() * TAU if number % 3 else 0.0
		var transform := Transform2D(rotation, scale, 0.2 if number == 5 else 0.0, scatter(500))
		var layer := _layer({"transform": transform, "physics_quadrant_size": 1})
		var old: TileMap = null
		if number >= 17:
			layer.free()
			old = add(TileMap.new(), "Map", {"tile_set": tile_set, "transform": transform})
			layer = old.get_child(0, true)
			layer.physics_quadrant_size = 1
		var spots: PackedVector2Array = []
		for index in 1 + number * 12:
			var cell := Vector2i(scatter(1 + number)) - Vector2i(3, 2)
			var flips := random.randi_range(0, 7) * TileSetAtlasSource.TRANSFORM_FLIP_H
			var atlas := Vector2i(random.randi_range(0, 1), 0)
			if index % 20 == 19:
				layer.set_cell(cell, SCENES, Vector2i.ZERO, 1 | flips)
			else:
				layer.set_cell(cell, 5 * (index % 2), atlas, random.randi_range(0, 1) | flips)
			spots.append(transform * layer.map_to_local(cell))
		await compare_queries(spots, 30, 60, 400, "map %d" % number)
		var fields := entity("Map" if old == null else "Map/Layer0")
		if number > 0:
			equal(fields.has("tile_map"), number == 4 or number > 5, "whether it has a grid")
	check_coverage(1200)


func test_one_way_tiles_and_conveyors() -> void:
	_outline(_tile(0, 1), 0, SQUARE)
	_tile(0, 1).set_collision_polygon_one_way(0, 0, true)
	_tile(0, 0).set_constant_linear_velocity(0, Vector2(-50, 0))
	var layer := _layer({"scale": Vector2(-1, 1)})
	for x in range(-20, 20):
		var flipped := TileSetAtlasSource.TRANSFORM_FLIP_V
		layer.set_cell(Vector2i(x, -3), 0, Vector2i(int(x < 0), 0), flipped if x < 0 else 0)
	var thrown := {"position": Vector2(200, 0), "linear_velocity": Vector2(0, -650)}
	solid(RigidBody2D.new(), "Jumper", box(20, 20), thrown)
	solid(RigidBody2D.new(), "Parcel", box(20, 20), {"position": Vector2(-100, -83)})
	await run_both(150)
	agree("Jumper", 1.5)
	agree("Parcel", 4)
	near(position_of("Jumper").y, -82, 1, "the jumper's height")
	check(position_of("Parcel").x < -200, "the parcel is carried")


func test_custom_data_and_the_numbers_of_kinds() -> void:
	var types: Dictionary[String, Variant.Type] = {
		"pawl_tag": TYPE_STRING, "hardness": TYPE_INT, "pawl_fluid": TYPE_BOOL
	}
	for name: String in types:
		tile_set.add_custom_data_layer()
		var index := tile_set.get_custom_data_layers_count() - 1
		tile_set.set_custom_data_layer_name(index, name)
		tile_set.set_custom_data_layer_type(index, types[name])
	_tile(5, 3).set_custom_data("pawl_tag", "unused")
	_tile(0, 0).set_custom_data("hardness", 3)
	_tile(0, 2).set_custom_data("pawl_fluid", true)
	var layer := _layer({"metadata/pawl_tag": "ground", "metadata/pawl_friction": 0.25})
	layer.set_cell(Vector2i(-2, 4), 0, Vector2i(0, 0))
	layer.set_cell(Vector2i(-1, 4), 0, Vector2i(3, 0))
	layer.set_cell(Vector2i(0, 4), 7, Vector2i(0, 0))
	layer.set_cell(Vector2i(0, 3), 0, Vector2i(2, 0))
	run_pawl()
	var body := entity("Map")
	var kinds: Array = body["tile_map"]["kinds"]
	equal([body["tag"], body["position"]], ["ground", [-0.64, -1.2]])
	equal(body["data"], {"first_cell.x": -2, "first_cell.y": 4})
	equal(body["tile_map"]["tiles"], [2, 0, 0, 0, 0, 3])
	equal(kinds[0]["tag"], "unused")
	equal([kinds[1]["data"]["hardness"], kinds[1]["shapes"][0]["friction"]], [3, 0.25])
	equal([kinds[2]["data"]["tile.x"], kinds[2]["shapes"][0]["fluid"]], [2, {}])
	warns("Map, tile (0, 0):0 of source 7: the tile set has no such tile")


func test_scene_tiles_have_names_of_their_own() -> void:
	var scenes := TileSetScenesCollectionSource.new()
	scenes.create_scene_tile(load("res://fixtures/crate.tscn") as PackedScene, 1)
	tile_set.add_source(scenes, SCENES)
	var layer := _layer({})
	layer.set_cell(Vector2i(-1, 2), SCENES, Vector2i.ZERO, 1)
	run_pawl()
	equal([entity("Map/-1,2")["position"], entity("Map/-1,2")["tag"]], [[-0.16, -0.6], "crate"])
	add(StaticBody2D.new(), "-1,2", {}, layer)
	refuses("Map/-1,2: a node and a scene tile")


func test_layers_that_do_not_collide() -> void:
	for property: String in ["enabled", "collision_enabled"]:
		renew()
		_layer({property: false}).set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
		run_pawl()
		equal(scene["bodies"], [], "the bodies without " + property)


func test_limits_on_the_size_of_a_map() -> void:
	for last: Vector2i in [Vector2i(2047, 2047), Vector2i(2048, 2047)]:
		renew()
		var layer := _layer({})
		layer.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
		layer.set_cell(last, 0, Vector2i.ZERO)
		if last.x == 2047:
			run_pawl()
		else:
			refuses("Map: it spans 2049 by 2048 cells")
	renew()
	_layer({}).set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
	pixels_per_meter = 2400
	run_pawl()
	pixels_per_meter = 2401
	refuses("Map: a cell is")


func _layer(properties: Dictionary) -> TileMapLayer:
	return add(TileMapLayer.new(), "Map", properties.merged({"tile_set": tile_set}))


func _tile(source: int, column: int, alternative: int = 0) -> TileData:
	var atlas := tile_set.get_source(source) as TileSetAtlasSource
	return atlas.get_tile_data(Vector2i(column, 0), alternative)


static func _outline(tile: TileData, physics_layer: int, points: PackedVector2Array) -> void:
	tile.add_collision_polygon(physics_layer)
	tile.set_collision_polygon_points(physics_layer, 0, points)
