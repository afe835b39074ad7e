class_name PawlBody2D
extends Node2D
## Follows a simulated body, smoothly and on every frame. Give it sprites as children.
##
## Make it the root of a scene for a [PawlSpawner], or place it yourself with a [member body_name].
## It is hidden while its body is not there. Its scale is left alone.

## The body with [member body_name] has appeared.
signal attached
## That body has gone.
signal detached

## Leave it empty for [method PawlClient.nearest].
@export var client: PawlClient
## The name of the body to follow. A spawner needs none. Set it before the node enters the tree.
@export var body_name: String = ""

## The body that it follows, or 0. A spawner sets it before [code]_ready[/code].
var body_id: int = 0


# Unlike _enter_tree, this still runs when a script that extends this class has its own.
func _notification(what: int) -> void:
	if what == NOTIFICATION_POST_ENTER_TREE:
		_begin_following()
	elif what == NOTIFICATION_EXIT_TREE and is_instance_valid(client):
		if client.body_spawned.is_connected(_on_body_spawned):
			client.body_spawned.disconnect(_on_body_spawned)
			client.body_removed.disconnect(_on_body_removed)
			body_id = 0


## Its body's velocity, mass and more, or null if that is not there.
func state() -> PawlBodyState:
	return client.world.body(body_id)


## Null if its body is not a character.
func character() -> PawlCharacterState:
	return client.world.character(body_id)


## One of its body's data.
func datum(key: String, default: Variant = null) -> Variant:
	return client.world.data_of(body_id).get(key, default)


## Whether this client's player owns the body.
func is_mine() -> bool:
	var body: PawlBodyState = state()
	return body != null and client.player_id != 0 and body.owner == client.player_id


func _begin_following() -> void:
	if client == null:
		client = PawlClient.nearest(self)
	if client == null:
		return
	client.follow(self, body_id)
	if body_id == 0 and not body_name.is_empty():
		client.body_spawned.connect(_on_body_spawned)
		client.body_removed.connect(_on_body_removed)
		_on_body_spawned(client.world.find_body(body_name))


func _on_body_spawned(id: int) -> void:
	if client.body_name(id) == body_name:
		body_id = id
		client.follow(self, id)
		attached.emit()


func _on_body_removed(id: int) -> void:
	if id == body_id:
		body_id = 0
		client.follow(self, 0)
		detached.emit()
