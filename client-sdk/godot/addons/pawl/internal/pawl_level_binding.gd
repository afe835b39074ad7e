class_name PawlLevelBinding
extends RefCounted
## Makes the nodes of a level follow the bodies that were exported from them.

## The level's nodes that are bodies, by their names in Pawl, and so in the order of the tree.
var _nodes: Dictionary[String, Node2D] = {}
## Where each node is in its body's frame. A tile map's origin, for one, is not its node's.
var _offsets: Dictionary[String, Transform2D] = {}
var _first_transforms: Dictionary[String, Transform2D] = {}
var _client: PawlClient


## The level must be as it was when it was exported. Each node is hidden until it is bound.
func _init(level: Node, client: PawlClient) -> void:
	_client = client
	var frames: Dictionary[String, Transform2D] = _frames_of(level)
	for found: Node in _with_descendants(level):
		var node: Node2D = found as Node2D
		var name: String = PawlLevel.name_of(level, found)
		if node != null and frames.has(name):
			_nodes[name] = node
			_first_transforms[name] = node.transform
			var rigid: Transform2D = Transform2D(node.global_rotation, node.global_position)
			_offsets[name] = frames[name].inverse() * rigid
	for name: String in _nodes:
		client.follow(_nodes[name], 0)


## Keeps Godot's own physics from moving a level, and changes nothing that an export reads.
static func hold_still(level: Node) -> void:
	if level == null:
		return
	for node: Node in _with_descendants(level):
		if node is RigidBody2D:
			var body: RID = (node as RigidBody2D).get_rid()
			PhysicsServer2D.body_set_mode(body, PhysicsServer2D.BODY_MODE_STATIC)
		elif node is AnimatableBody2D:
			(node as AnimatableBody2D).sync_to_physics = false


## Makes the node with that name follow a body, and gives it. Null if the level has none.
func bind(name: String, id: int) -> Node2D:
	if not _nodes.has(name) or not is_instance_valid(_nodes[name]):
		return null
	_client.follow(_nodes[name], id, _offsets[name])
	return _nodes[name]


## Puts the level back as it was, so that it can be exported again.
func release() -> void:
	for name: String in _nodes:
		if is_instance_valid(_nodes[name]):
			if is_instance_valid(_client):
				_client.unfollow(_nodes[name])
			_nodes[name].transform = _first_transforms[name]


static func _with_descendants(level: Node) -> Array[Node]:
	var nodes: Array[Node] = [level]
	nodes.append_array(level.find_children("*", "", true, false))
	return nodes


static func _frames_of(level: Node) -> Dictionary[String, Transform2D]:
	var frames: Dictionary[String, Transform2D] = {}
	var result: PawlLevel.Result = PawlLevel.to_scene(level, PawlUnits.pixels_per_meter)
	if not result.errors.is_empty():
		push_error("Pawl: the level cannot be bound:\n", "\n".join(result.errors))
		return frames
	var scene: Dictionary = JSON.parse_string(result.json)
	for body: Dictionary in scene.get("bodies", []):
		var x: float = body["position"][0]
		var y: float = body["position"][1]
		var angle: float = body.get("angle", 0.0)
		frames[body["name"]] = Transform2D(-angle, PawlUnits.to_pixels(Vector2(x, y)))
	return frames
