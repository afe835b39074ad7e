class_name PawlBodyTracker
extends RefCounted
## Knows which bodies a client draws, and moves the nodes that follow them.
##
## A body that leaves a prediction may come back with a correction. So its nodes are only hidden,
## and it counts as removed once the confirmed world has caught up and lacks it too.

signal spawned(id: int)
signal removed(id: int)

## The most labels that are kept of bodies which were removed before they were drawn.
const MAX_UNDRAWN: int = 4096

## The name and the tag of each body that has been spawned and not removed.
var labels: Dictionary[int, PackedStringArray] = {}

var _native: RefCounted
## The bodies that are hidden, each with the tick at which that was predicted.
var _missing: Dictionary[int, int] = {}
## Bodies whose id may now stand for something else.
var _suspects: Dictionary[int, bool] = {}
## Poses trail the world, so a short-lived body can be gone from it before it is first drawn.
var _undrawn: Dictionary[int, PackedStringArray] = {}
var _followers: Dictionary[Node2D, int] = {}
var _offsets: Dictionary[Node2D, Transform2D] = {}


func begin(native: RefCounted) -> void:
	_native = native


## Removes every body.
func end() -> void:
	_native = null
	for id: int in labels.keys():
		_remove(id)
	_suspects.clear()
	_undrawn.clear()


## The world is new. Nodes stay for the bodies that are still the same.
func note_load() -> void:
	_undrawn.clear()
	for id: int in labels:
		_suspects[id] = true
	for id: int in _missing:
		_missing[id] = 0


func note_change(id: int, was_removed: bool, label: PackedStringArray) -> void:
	if labels.has(id):
		_suspects[id] = true
	elif was_removed:
		if _undrawn.size() == MAX_UNDRAWN:
			_undrawn.clear()
		_undrawn[id] = label


func update(predicted: PawlWorld, confirmed: PawlWorld) -> void:
	var native: RefCounted = _native
	var changes: Dictionary = PawlLibrary.invoke(native, &"refresh_poses")
	for id: int in changes["vanished"]:
		_missing[id] = predicted.tick
	var appeared: Array[int] = []
	for id: int in changes["appeared"]:
		if _missing.erase(id):
			_suspects[id] = true
		else:
			appeared.append(id)
	var gone: Array[int] = _settle_missing(confirmed)
	for id: int in _suspects:
		if _has_become_another(id, predicted):
			gone.append(id)
			appeared.append(id)
	_suspects.clear()
	_move_followers()

	# A handler of either signal may stop the client.
	for id: int in gone:
		if _native == native:
			_remove(id)
	for id: int in appeared:
		if _native == native:
			labels[id] = _undrawn.get(id, _label_of(id, predicted))
			_undrawn.erase(id)
			spawned.emit(id)


## A [Transform2D], or null if the body is not drawn.
func pose(id: int) -> Variant:
	return null if _native == null else _native.call(&"pose", id)


func follow(node: Node2D, id: int, offset: Transform2D) -> void:
	_followers[node] = id
	_offsets[node] = offset
	# Poses are interpolated already, for every frame.
	node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	if not node.tree_exiting.is_connected(unfollow):
		node.tree_exiting.connect(unfollow.bind(node))
	_move(node, id)


func unfollow(node: Node2D) -> void:
	if _followers.erase(node):
		_offsets.erase(node)
		node.tree_exiting.disconnect(unfollow)
		_set_hidden(node, false)


func _settle_missing(confirmed: PawlWorld) -> Array[int]:
	var gone: Array[int] = []
	for id: int in _missing:
		if confirmed.tick >= _missing[id] and not confirmed.has_body(id):
			gone.append(id)
	return gone


func _has_become_another(id: int, world: PawlWorld) -> bool:
	if not labels.has(id) or _missing.has(id) or not world.has_body(id):
		return false
	return labels[id] != _label_of(id, world)


func _label_of(id: int, world: PawlWorld) -> PackedStringArray:
	return [world.name_of(id), world.tag_of(id)]


func _remove(id: int) -> void:
	_missing.erase(id)
	if labels.erase(id):
		removed.emit(id)


func _move_followers() -> void:
	for node: Node2D in _followers.keys():
		if is_instance_valid(node) and _followers.has(node):
			_move(node, _followers[node])


func _move(node: Node2D, id: int) -> void:
	var found: Variant = pose(id)
	_set_hidden(node, found == null)
	if found != null:
		var body: Transform2D = found
		PawlPlacement.move(node, body * _offsets[node])


# It shows again only what it has hidden, so a game may hide a node for its own reasons.
func _set_hidden(node: Node2D, hidden: bool) -> void:
	if hidden and node.visible:
		node.set_meta(&"_pawl_hidden", true)
		node.hide()
	elif not hidden and node.has_meta(&"_pawl_hidden"):
		node.remove_meta(&"_pawl_hidden")
		node.show()
