extends "../support/case.gd"
## How nodes follow bodies: those of a level, its scene tiles, and mirrored ones.

const STILL: String = "res://tests/fixtures/still.json"


func test_nodes_keep_a_mirror_that_the_game_gives_them() -> void:
	var client: PawlClient = add_offline_client(STILL)
	var node: PawlBody2D = PawlBody2D.new()
	node.body_name = "plank"
	add_child(node)
	await node.attached
	for size: Vector2 in [Vector2(-1, 1), Vector2.ONE, Vector2.ZERO, Vector2(-2, -3)]:
		node.scale = size
		var wanted: Vector2 = node.scale
		var angle: float = size.x + 0.25
		client.send(PawlCommand.teleport("plank", Vector2(7, 8), angle))
		await until(func() -> bool: return absf(node.rotation - angle) < 0.001, "it turns")
		equal(node.scale, wanted)


func test_nodes_stay_rigid_under_any_parent() -> void:
	for size: Vector2 in [Vector2(2, 2), Vector2(-1, 1), Vector2(1, -1), Vector2(-3, 0.5)]:
		for own: Vector2 in [Vector2.ONE, Vector2(-1, 2)]:
			var parent: Node2D = Node2D.new()
			parent.transform = Transform2D(0.3, size, 0.0, Vector2(30, 40))
			var node: Node2D = Node2D.new()
			node.scale = own
			parent.add_child(node)
			add_child(parent)
			var fixed: Transform2D = PawlPlacement.of(node).inverse() * node.global_transform
			for step: int in 100:
				var to: Transform2D = Transform2D(step * 0.7, Vector2(step, -step))
				PawlPlacement.move(node, to)
				for point: Vector2 in [Vector2.ZERO, Vector2.RIGHT, Vector2.DOWN]:
					near(node.to_global(point), to * fixed * point)
			equal(node.scale.sign(), own.sign())


func test_nodes_of_scene_tiles_follow_their_bodies() -> void:
	var layer: TileMapLayer = TileMapLayer.new()
	layer.name = "Map"
	layer.position = Vector2(5, 7)
	layer.tile_set = _scene_tiles()
	layer.set_cell(Vector2i(9, -2), 0, Vector2i.ZERO, 1)
	layer.set_cell(Vector2i(-3, 0), 0, Vector2i.ZERO, 1 | TileSetAtlasSource.TRANSFORM_FLIP_H)
	layer.set_cell(Vector2i(20, 1), 0, Vector2i.ZERO, 2)
	var level: Node2D = _level()
	level.add_child(layer)
	var spawner: PawlSpawner = _play(level)
	var client: PawlClient = spawner.client
	client.autostart = false
	await get_tree().create_timer(0.2).timeout
	var names: PackedStringArray = ["Map/9,-2", "Map/-3,0", "Map/20,1/Crate"]
	var first: Array[Vector2] = [Vector2(197, -17), Vector2(-75, 15), Vector2(373, 31)]

	for _round: int in 2:
		client.start()
		expect_error("Map/-3,0: it keeps its scale")
		await live(client)
		var nodes: Array[Node2D] = []
		for index: int in names.size():
			var node: Node2D = spawner.node_of(client.world.find_body(names[index]))
			check(layer.is_ancestor_of(node), "the map placed it")
			await until(func() -> bool: return node.global_position.y > 270.0, "it lands")
			about(node.global_position.x, first[index].x, 1.0)
			nodes.append(node)
		client.send(PawlCommand.destroy_body(names[0]))
		await spawner.despawned
		equal([nodes[0].visible, nodes[1].visible], [false, true])
		client.stop()
		await get_tree().create_timer(0.1).timeout
		for index: int in names.size():
			near(nodes[index].global_position, first[index])


func test_nodes_of_an_old_tile_map_follow_their_bodies() -> void:
	var map: TileMap = TileMap.new()
	map.name = "Map"
	map.tile_set = _scene_tiles()
	map.set_cell(0, Vector2i(1, 2), 0, Vector2i.ZERO, 1)
	var level: Node2D = _level()
	level.add_child(map)
	var spawner: PawlSpawner = _play(level)
	await live(spawner.client)
	equal(spawner.node_of(spawner.client.world.find_body("Map/Layer0/1,2")), map.get_child(0))


func test_nodes_of_tile_maps_show_what_is_dug_and_placed() -> void:
	for mirror: float in [1.0, -1.0]:
		var layer: TileMapLayer = TileMapLayer.new()
		layer.name = "Map"
		layer.scale = Vector2(mirror, 1)
		layer.tile_set = _rock_and_grass()
		var rock: Vector2i = Vector2i(-4, 2)
		var grass: Vector2i = Vector2i(3, -1)
		var air: Vector2i = Vector2i(0, 1)
		layer.set_cell(rock, 0, Vector2i(0, 0))
		layer.set_cell(grass, 0, Vector2i(1, 0))
		var first: String = _cells_of(layer, [rock, grass, air])
		var level: Node2D = _level()
		level.add_child(layer)
		var spawner: PawlSpawner = _play(level)
		var client: PawlClient = spawner.client
		await live(client)
		var id: int = client.world.find_body("Map")
		equal([client.world.tile_tag(id, 1), client.world.tile_tag(id, 0)], ["rock", ""])
		equal(client.world.tile_data(id, 1)["tile.x"], 0)
		var put: Callable = func(coords: Vector2i, kind: int) -> void:
			var at: Vector2 = layer.to_global(layer.map_to_local(coords))
			client.send(PawlCommand.set_tile(id, client.world.tile_at(id, at).cell, kind))
		put.call(rock, 0)
		put.call(grass, 1)
		put.call(air, 1)
		await until(func() -> bool: return _cells_of(layer, [rock, grass, air]) == ".00", "dug")
		equal(client.world.tiles(id).count(1), 2)
		put.call(grass, 0)
		await until(func() -> bool: return _cells_of(layer, [rock, grass, air]) == ".10", "bare")

		spawner.level = null
		equal(_cells_of(layer, [rock, grass, air]), first)
		spawner.level = level
		await until(func() -> bool: return _cells_of(layer, [rock, grass, air]) == ".10", "late")
		equal(layer.get_used_cells().size(), 2)
		client.stop()
		equal(_cells_of(layer, [rock, grass, air]), first)


func test_nodes_that_a_script_adds_are_held_and_skipped_ones_are_not() -> void:
	var level: Node2D = _level()
	var debris: PhysicsBody2D = _box(RigidBody2D.new(), "Debris", Vector2(100, 0))
	debris.set_meta(&"pawl_skip", true)
	level.add_child(debris)
	_play(level).client.autostart = false
	var crate: PhysicsBody2D = _box(RigidBody2D.new(), "Crate", Vector2.ZERO)
	level.add_child(crate)
	await until(func() -> bool: return debris.position.y > 50.0, "Godot moves the debris")
	equal(crate.position, Vector2.ZERO)


func test_nodes_of_a_level_that_is_set_late_or_taken_away() -> void:
	var level: Node2D = _level()
	var crate: PhysicsBody2D = _box(RigidBody2D.new(), "Crate", Vector2.ZERO)
	crate.set_meta(&"pawl_tag", "crate")
	level.add_child(crate)
	var spawner: PawlSpawner = _play(level)
	spawner.level = null
	await live(spawner.client)
	var id: int = spawner.client.world.find_body("Crate")
	check(spawner.node_of(id) is PawlBody2D, "it has an instance")
	spawner.level = level
	equal(spawner.node_of(id), crate)
	await until(func() -> bool: return crate.position.y > 270.0, "it falls")
	equal(spawner.get_child_count(), 0)
	spawner.level = null
	equal(crate.position, Vector2.ZERO)
	check(spawner.node_of(id) is PawlBody2D, "it has an instance again")


func test_nodes_that_cannot_be_shown_say_why() -> void:
	var level: Node2D = _level()
	var spawner: PawlSpawner = _play(level)
	var client: PawlClient = spawner.client
	client.level = null
	await live(client)
	expect_error("the room has none of the bodies of Level")

	var parent: Node2D = Node2D.new()
	parent.position = Vector2(500, 0)
	add_child(parent)
	level.reparent(parent, false)
	client.level = level
	client.start()
	await live(client)
	expect_error("the parent of Level is moved")

	for _round: int in 2:
		client.send(PawlCommand.create_body(Vector2.ZERO, [], {"type": "static", "tag": "Crate"}))
	await until(func() -> bool: return client.spawned_bodies().size() == 3, "both are drawn")
	expect_error('no scene for the tag "Crate". See its "crate"')

	level.free()
	equal(client.start(), FAILED)
	expect_error("the level has been freed")
	client.level = null
	equal(client.start(), OK)
	await live(client)


func _play(level: Node2D) -> PawlSpawner:
	var client: PawlClient = add_offline_client("")
	client.level = level
	var spawner: PawlSpawner = add_spawner(client, ["crate"])
	spawner.level = level
	add_child(level)
	return spawner


## A floor whose top is at y = 295.
func _level() -> Node2D:
	var level: Node2D = Node2D.new()
	level.name = "Level"
	level.add_child(_box(StaticBody2D.new(), "Floor", Vector2(0, 300), Vector2(2000, 10)))
	return level


func _box(
	body: PhysicsBody2D, title: String, at: Vector2, size: Vector2 = Vector2(10, 10)
) -> PhysicsBody2D:
	var rectangle: RectangleShape2D = RectangleShape2D.new()
	rectangle.size = size
	var shape: CollisionShape2D = CollisionShape2D.new()
	shape.shape = rectangle
	body.name = title
	body.position = at
	body.add_child(shape)
	shape.owner = body
	return body


## Tile 1 is a crate that lies outside its cell, and tile 2 has that as a child.
func _scene_tiles() -> TileSet:
	var crate: PackedScene = _saved(_box(RigidBody2D.new(), "Crate", Vector2(40, 0)))
	var holder: Node2D = Node2D.new()
	holder.name = "Holder"
	holder.add_child(crate.instantiate())
	holder.get_child(0).owner = holder
	var source: TileSetScenesCollectionSource = TileSetScenesCollectionSource.new()
	source.create_scene_tile(crate, 1)
	source.create_scene_tile(_saved(holder), 2)
	var tile_set: TileSet = TileSet.new()
	tile_set.add_source(source, 0)
	return tile_set


## Tile (0, 0) has a tag, and tile (1, 0) is scenery.
func _rock_and_grass() -> TileSet:
	var source: TileSetAtlasSource = TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(32, 16, false, Image.FORMAT_L8))
	var tile_set: TileSet = TileSet.new()
	tile_set.add_custom_data_layer()
	tile_set.set_custom_data_layer_name(0, "pawl_tag")
	tile_set.set_custom_data_layer_type(0, TYPE_STRING)
	tile_set.add_source(source, 0)
	source.create_tile(Vector2i(0, 0))
	source.create_tile(Vector2i(1, 0))
	source.get_tile_data(Vector2i(0, 0), 0).set_custom_data("pawl_tag", "rock")
	return tile_set


## Each one's column in the atlas, or a dot if it is empty.
func _cells_of(layer: TileMapLayer, cells: Array[Vector2i]) -> String:
	var text: String = ""
	for coords: Vector2i in cells:
		var column: int = layer.get_cell_atlas_coords(coords).x
		text += "." if column < 0 else str(column)
	return text


func _saved(root: Node) -> PackedScene:
	var path: String = "user://%s.tscn" % root.name
	var scene: PackedScene = PackedScene.new()
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, path)
	return load(path)
