class_name PawlSpawner
extends Node2D
## Shows a client's bodies: as the nodes of a level, or as instances of scenes chosen by tag.
##
## An instance is a child of this node. It appears as soon as its body is predicted, is the same
## node once that is confirmed, and is freed when the body is gone for certain.

## A node follows a body now.
signal spawned(node: Node2D, id: int)
## Its body is gone. An instance is freed at the end of this frame, and a level's node is hidden.
signal despawned(node: Node2D, id: int)

## Leave it empty for [method PawlClient.nearest].
@export var client: PawlClient
## A scene for each tag. Its root is any [Node2D]; a [PawlBody2D] is also told its body.
@export var scenes: Dictionary[String, PackedScene] = {}
## The level from which the room's scene was exported. Its nodes follow their bodies, and get no
## instance. Godot's own physics no longer moves them. Its parent must not be transformed.
@export var level: Node:
	set(value):
		level = value
		PawlLevelBinding.hold_still(level)
		if _is_attached():
			_change_level()

var _nodes: Dictionary[int, Node2D] = {}
var _instances: Dictionary[int, bool] = {}
var _binding: PawlLevelBinding
var _mistyped_keys: Dictionary[String, bool] = {}


func _ready() -> void:
	PawlLevelBinding.hold_still_when_built(self)
	if client == null:
		client = PawlClient.nearest(self)
	if client == null:
		return
	client.loaded.connect(_on_loaded)
	client.stopped.connect(_release_level)
	client.body_spawned.connect(_spawn)
	client.body_removed.connect(_despawn)
	if client.world.is_loaded():
		_bind_level()
	for id: int in client.spawned_bodies():
		_spawn(id)


func _exit_tree() -> void:
	if not _is_attached():
		return
	client.loaded.disconnect(_on_loaded)
	client.stopped.disconnect(_release_level)
	client.body_spawned.disconnect(_spawn)
	client.body_removed.disconnect(_despawn)
	for id: int in _nodes.keys():
		_despawn(id)
	_release_level()
	request_ready()


## The node that follows a body, or null.
func node_of(id: int) -> Node2D:
	return _nodes[id] if _nodes.has(id) and is_instance_valid(_nodes[id]) else null


func _is_attached() -> bool:
	return is_instance_valid(client) and client.body_spawned.is_connected(_spawn)


func _on_loaded(_tick: int) -> void:
	if _binding != null:
		return
	_bind_level()
	var world: PawlWorld = client.confirmed_world
	if _binding != null and world.is_loaded() and _binding.is_foreign_to(world):
		push_warning(
			"Pawl: the room has none of the bodies of %s, so they are hidden. " % level.name
			+ "Give that level to the server, or to the PawlClient if it is offline."
		)


func _bind_level() -> void:
	if is_instance_valid(level):
		_binding = PawlLevelBinding.new(level, client)


func _change_level() -> void:
	for id: int in _nodes.keys():
		if not _instances.has(id):
			_despawn(id)
	_release_level()
	if client.world.is_loaded():
		_bind_level()
	for id: int in client.spawned_bodies():
		if _binding != null and _binding.has(client.body_name(id)):
			_despawn(id)
		if not _nodes.has(id):
			_spawn(id)


func _release_level() -> void:
	if _binding != null:
		_binding.release()
	_binding = null


func _spawn(id: int) -> void:
	var node: Node2D = null if _binding == null else _binding.bind(client.body_name(id), id)
	if node == null:
		node = _instantiate(id)
	if node != null:
		_nodes[id] = node
		spawned.emit(node, id)


func _instantiate(id: int) -> Node2D:
	var scene: PackedScene = scenes.get(client.body_tag(id))
	if scene == null:
		_warn_if_mistyped(client.body_tag(id))
		return null
	var root: Node = scene.instantiate()
	var node: Node2D = root as Node2D
	if node == null:
		push_error("Pawl: the root of the scene for %s must be a Node2D." % client.body_tag(id))
		root.free()
		return null
	PawlLevelBinding.hold_still(node)
	if node is PawlBody2D:
		(node as PawlBody2D).client = client
		(node as PawlBody2D).body_id = id
	# So that it is in place for its _ready.
	node.position = to_local(client.body_transform(id).origin)
	add_child(node)
	client.follow(node, id)
	_instances[id] = true
	return node


# A tag with no scene is usual, for what is not drawn or is another spawner's.
func _warn_if_mistyped(tag: String) -> void:
	for key: String in scenes:
		if key.strip_edges().nocasecmp_to(tag) == 0 and not _mistyped_keys.has(key):
			_mistyped_keys[key] = true
			push_warning('Pawl: %s has no scene for the tag "%s". See its "%s".' % [name, tag, key])


func _despawn(id: int) -> void:
	var node: Node2D = node_of(id)
	var is_instance: bool = _instances.erase(id)
	_nodes.erase(id)
	if node == null:
		return
	if is_instance:
		node.queue_free()
	elif node.is_inside_tree():
		client.follow(node, 0)
	despawned.emit(node, id)
