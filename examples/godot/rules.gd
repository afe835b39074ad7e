class_name ExampleRules
extends PawlRules
## Gives each player a hero, and takes it away when they leave.


func _before_step(game: PawlGame) -> void:
	for player: PawlPlayer in game.players():
		if game.find_body("hero %d" % player.id) == 0:
			_spawn_hero(game, player.id)
	for event: PawlEvent in game.events(PawlEvent.Type.PLAYER_LEAVE):
		game.command(PawlCommand.destroy_body("hero %d" % event.player))


func _spawn_hero(game: PawlGame, player: int) -> void:
	var capsule: CapsuleShape2D = CapsuleShape2D.new()
	capsule.radius = 20.0
	capsule.height = 70.0
	var fields: Dictionary = {
		"name": "hero %d" % player,
		"tag": "hero",
		"owner": player,
		"mass": 5.0,
		"character": PawlCommand.character(player, 400.0, 600.0),
	}
	var position: Vector2 = Vector2(60 + 70 * (player % 6), 520)
	game.command(PawlCommand.create_body(position, [PawlCommand.shape(capsule)], fields))
