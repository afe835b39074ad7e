class_name PawlLevelBinding
extends RefCounted
## Makes the nodes of a level follow the bodies that were exported from them.

const Text := preload("../level/text.gd")

## The level's nodes that are bodies, by their names in Pawl, and so in the order of the tree.
var _nodes: Dictionary[String, Node2D] = {}
## Where each node is in its body's frame. A tile map's origin, for one, is not its node's.
var _offsets: Dictionary[String, Transform2D] = {}
var _first_transforms: Dictionary[String, Transform2D] = {}
var _painters: Dictionary[String, PawlTilePainter] = {}
## The names of the tile maps that are bound, and those of them that may have changed.
var _maps: Dictionary[int, String] = {}
var _stale_maps: Dictionary[int, bool] = {}
var _client: PawlClient


## The level must be as it was when it was exported. Each node is hidden until it is bound.
func _init(level: Node, client: PawlClient) -> void:
	_client = client
	if level is CanvasItem and level.is_inside_tree():
		var inherited: Transform2D = PawlPlacement.parent_frame(level as CanvasItem)
		if not inherited.is_equal_approx(Transform2D.IDENTITY):
			push_warning(
				"Pawl: the parent of %s is moved, turned or scaled, " % level.name
				+ "which the room does not know. Transform the level itself, or a camera."
			)
	hold_still(level)
	_collect(level, ".", _bodies_of(level), {})
	for name: String in _nodes:
		client.follow(_nodes[name], 0)
	client.body_changed.connect(_on_body_changed)
	client.loaded.connect(_on_loaded)


## Keeps Godot's own physics from moving a level, and changes nothing that an export reads.
static func hold_still(node: Node) -> void:
	if node == null or is_same(node.get_meta(&"pawl_skip", false), true):
		return
	if node is RigidBody2D:
		var body: RID = (node as RigidBody2D).get_rid()
		PhysicsServer2D.body_set_mode(body, PhysicsServer2D.BODY_MODE_STATIC)
	elif node is AnimatableBody2D:
		(node as AnimatableBody2D).sync_to_physics = false
	var is_map: bool = node is TileMapLayer or node is TileMap
	if is_map and not node.child_entered_tree.is_connected(_hold_scene_tile):
		node.child_entered_tree.connect(_hold_scene_tile)
	for child: Node in node.get_children():
		if is_map:
			_hold_scene_tile(child)
		else:
			hold_still(child)


## The same for a node's [code]level[/code], after each [code]_ready[/code] that may add to it.
static func hold_still_when_built(holder: Node) -> void:
	_hold_level_of.call_deferred(holder.get_instance_id())


## Whether the level has a node for the body with this name.
func has(name: String) -> bool:
	return _nodes.has(name) and is_instance_valid(_nodes[name])


## Whether the level has bodies, and the world has none of them.
func is_foreign_to(world: PawlWorld) -> bool:
	for name: String in _nodes:
		if world.find_body(name) != 0:
			return false
	return not _nodes.is_empty()


## Makes the node with that name follow a body, and gives it. Null if the level has none.
func bind(name: String, id: int) -> Node2D:
	if not has(name):
		return null
	_client.follow(_nodes[name], id, _offsets[name])
	if _painters.has(name):
		_maps[id] = name
		_on_body_changed(id)
	return _nodes[name]


## Puts the level back as it was, so that it can be exported again.
func release() -> void:
	_maps.clear()
	_stale_maps.clear()
	for name: String in _painters:
		_painters[name].restore()
	for name: String in _nodes:
		if is_instance_valid(_nodes[name]):
			if is_instance_valid(_client):
				_client.unfollow(_nodes[name])
			_nodes[name].transform = _first_transforms[name]


func _on_loaded(_tick: int) -> void:
	for id: int in _maps:
		_on_body_changed(id)


# One frame may bring many changes to a map, and each painting reads all of it.
func _on_body_changed(id: int) -> void:
	if _maps.has(id):
		_stale_maps[id] = true
		_paint.call_deferred()


func _paint() -> void:
	for id: int in _stale_maps:
		var world: PawlWorld = _client.confirmed_world
		if world.name_of(id) == _maps[id]:
			_painters[_maps[id]].paint(world, id)
	_stale_maps.clear()


## [param tile_paths] gathers the paths that an export gives to scene tiles.
func _collect(
	node: Node,
	path: String,
	bodies: Dictionary[String, Dictionary],
	tile_paths: Dictionary[Node, String]
) -> void:
	var name: String = Text.name_for(path)
	if node is Node2D and bodies.has(name):
		_nodes[name] = node
		_first_transforms[name] = _nodes[name].transform
		_offsets[name] = _frame_of(bodies[name]).inverse() * PawlPlacement.of(_nodes[name])
		if bodies[name].has("tile_map"):
			_painters[name] = PawlTilePainter.new(node as TileMapLayer, bodies[name])
	var prefix: String = "" if path == "." else path + "/"
	if node is TileMapLayer:
		var cells: Dictionary[Node, Vector2i] = PawlSceneTiles.cells_of(node as TileMapLayer)
		for tile: Node in cells:
			tile_paths[tile] = prefix + "%d,%d" % [cells[tile].x, cells[tile].y]
	for child: Node in node.get_children(node is TileMap):
		var child_path: String = tile_paths.get(child, prefix + child.name)
		_collect(child, child_path, bodies, tile_paths)


static func _hold_scene_tile(tile: Node) -> void:
	PawlSceneTiles.note_position(tile)
	hold_still(tile)


static func _hold_level_of(holder_id: int) -> void:
	var holder: Object = instance_from_id(holder_id)
	if holder != null and is_instance_valid(holder.get(&"level")):
		var level: Node = holder.get(&"level")
		hold_still(level)


static func _bodies_of(level: Node) -> Dictionary[String, Dictionary]:
	var bodies: Dictionary[String, Dictionary] = {}
	var result: PawlLevel.Result = PawlLevel.to_scene(level, PawlUnits.pixels_per_meter)
	if not result.errors.is_empty():
		push_error("Pawl: the level cannot be bound:\n", "\n".join(result.errors))
		return bodies
	var scene: Dictionary = JSON.parse_string(result.json)
	for body: Dictionary in scene.get("bodies", []):
		bodies[body["name"]] = body
	return bodies


static func _frame_of(body: Dictionary) -> Transform2D:
	var x: float = body["position"][0]
	var y: float = body["position"][1]
	var angle: float = body.get("angle", 0.0)
	return Transform2D(-angle, PawlUnits.to_pixels(Vector2(x, y)))
