extends "../support/case.gd"
## Real servers: `pawl serve` with rules in Lua, and a PawlServer with rules in GDScript.

const Shooter := preload("../fixtures/shooter.gd")
const SlowLink := preload("../support/slow_link.gd")


class Sparks:
	extends PawlRules

	func _before_step(game: PawlGame) -> void:
		for spark: int in game.tagged("spark"):
			game.command(PawlCommand.destroy_body(spark))
		game.command(PawlCommand.create_body(Vector2.ZERO, [], {"tag": "spark"}))


func test_two_players_under_lua_rules() -> void:
	var serve: Serve = _serve_shooter()
	var recorders: Array[Recorder] = await _play(serve.port, null)
	serve.kill()
	check_hashes(serve.data.path_join("main"), recorders)


func test_two_players_under_gdscript_rules() -> void:
	var server: PawlServer = _add_server(Shooter.new())
	server.data_folder = folder
	equal(server.start(), OK)
	var recorders: Array[Recorder] = await _play(server.bound_port, Shooter.new())
	server.stop()
	check_hashes(folder.path_join("main"), recorders)


func test_gdscript_rules_predict_a_lua_server() -> void:
	await _play(_serve_shooter().port, Shooter.new())


func test_a_spawn_that_the_server_never_makes_is_removed() -> void:
	var rules: Shooter = Shooter.new()
	rules.fires = false
	var client: PawlClient = await _slow_player_of(rules, Shooter.new())
	var seen: Recorder = Recorder.new(client)
	var spawner: PawlSpawner = add_spawner(client, ["bullet"])
	await tap(&"a_fire")
	await until(func() -> bool: return seen.removed.size() == 1, "it is removed")
	await until(func() -> bool: return seen.signals.size() == 2, "its signal is settled")
	await ticks(client, 2)
	equal(seen.spawned, seen.removed)
	equal(seen.signals[1].certainty, PawlEvent.Certainty.CANCELLED)
	equal(spawner.get_child_count(), 0)


func test_a_spawn_that_turns_out_to_be_something_else_gets_the_other_scene() -> void:
	var rules: Shooter = Shooter.new()
	rules.bullet_tag = "rocket"
	var client: PawlClient = await _slow_player_of(rules, Shooter.new())
	var seen: Recorder = Recorder.new(client)
	var spawner: PawlSpawner = add_spawner(client, ["bullet", "rocket"])
	await tap(&"a_fire")
	await until(func() -> bool: return seen.spawned.size() == 2, "it is spawned again")
	await ticks(client, 2)
	equal(seen.spawned[0], seen.spawned[1])
	equal(client.body_tag(seen.spawned[0]), "rocket")
	equal(spawner.get_child_count(), 1)


func test_a_removal_that_the_server_never_makes_only_hides_the_node() -> void:
	var rules: Shooter = Shooter.new()
	rules.sweeps_early = true
	var client: PawlClient = await _slow_player_of(Shooter.new(), rules)
	var seen: Recorder = Recorder.new(client)
	var spawner: PawlSpawner = add_spawner(client, ["bullet"])
	var toggles: Array[bool] = []
	await tap(&"a_fire")
	var node: Node2D = (await spawner.spawned)[0]
	node.visibility_changed.connect(func() -> void: toggles.append(node.visible))
	await spawner.despawned
	equal(toggles, [false, true, false] as Array[bool])
	equal([seen.spawned.size(), seen.removed.size()], [1, 1])


func test_a_body_that_is_drawn_after_its_removal_keeps_its_tag() -> void:
	var server: PawlServer = _add_server(Sparks.new())
	equal(server.start(), OK)
	var client: PawlClient = add_client(_add_link(server.bound_port).port)
	client.datagrams = false
	client.predict = false
	await live(client)
	var late: Array[String] = []
	client.body_spawned.connect(
		func(id: int) -> void:
			equal(client.body_tag(id), "spark")
			if client.world.tag_of(id).is_empty():
				late.append(client.body_tag(id))
	)
	await until(func() -> bool: return late.size() >= 3, "some are drawn late")


func test_nodes_outlast_a_lost_connection_and_a_restart() -> void:
	var serve: Serve = _serve_shooter()
	var link: SlowLink = _add_link(serve.port)
	var client: PawlClient = add_client(link.port)
	client.datagrams = false
	client.player_name = "ada"
	var seen: Recorder = Recorder.new(client)
	var spawner: PawlSpawner = add_spawner(client, ["hero"])
	add_input(client, "a")
	var hero: int = await hero_of(client)
	var node: Node2D = spawner.node_of(hero)

	link.cut()
	await until(func() -> bool: return seen.connections == 2, "it reconnects")
	await live(client)
	serve.kill()
	serve.start()
	link.cut()
	await until(func() -> bool: return seen.connections == 3, "it reconnects again")
	await live(client)
	Input.action_press(&"a_right")
	await until(func() -> bool: return node.global_position.x > 2100.0, "the same node moves")
	equal(spawner.node_of(hero), node)
	equal(seen.removed.size(), 0)
	equal(seen.disconnections[0][2], true)
	serve.kill()
	check_hashes(serve.data.path_join("main"), [seen])


func test_a_desync_is_announced_and_the_world_is_loaded_again() -> void:
	var serve: Serve = _serve_shooter()
	var link: SlowLink = _add_link(serve.port)
	var client: PawlClient = add_client(link.port)
	var witness: PawlClient = add_client(serve.port)
	client.datagrams = false
	var seen: Recorder = Recorder.new(client)
	var spawner: PawlSpawner = add_spawner(client, ["hero"])
	var hero: int = await hero_of(client)
	var node: Node2D = spawner.node_of(hero)
	var marker: PackedByteArray = "a marker".to_utf8_buffer()
	witness.set_input_data(marker)
	await until(func() -> bool: return link.corrupt(marker.decode_s64(0)), "it is sent")
	await until(func() -> bool: return seen.desyncs == 1, "it is announced")
	await until(func() -> bool: return seen.loaded_ticks.size() == 2, "it loads again")
	await live(client)
	equal(client.confirmed_world.player(witness.player_id).input_data, marker)
	check(spawner.node_of(hero) == node and node.visible, "its node stays")
	equal(seen.removed.size(), 0)


func test_a_first_attempt_that_fails_is_final() -> void:
	var serve: Serve = _serve_shooter()
	var client: PawlClient = add_client(serve.port)
	client.room = "absent"
	var seen: Recorder = Recorder.new(client)
	await until(func() -> bool: return seen.disconnections.size() == 1, "it is refused")
	equal(seen.disconnections[0][2], false)
	equal(client.status().phase, PawlStatus.Phase.CLOSED)
	equal(client.world.bodies().size(), 0)


func test_tickets_and_tls() -> void:
	var crypto: Crypto = Crypto.new()
	var key: CryptoKey = crypto.generate_rsa(2048)
	var certificate: X509Certificate = crypto.generate_self_signed_certificate(
		key, "CN=localhost", "20200101000000", "20900101000000"
	)
	key.save("user://key.pem")
	certificate.save("res://tests/certificate.pem")
	var server: PawlServer = _add_server(null)
	server.secret = "0123456789abcdef0123456789abcdef"
	server.tls_key = "user://key.pem"
	server.tls_certificate = "res://tests/certificate.pem"
	equal(server.start(), OK)

	var client: PawlClient = add_client(server.bound_port)
	client.tls_ca_file = server.tls_certificate
	client.tls_server_name = "localhost"
	var seen: Recorder = Recorder.new(client)
	await until(func() -> bool: return seen.disconnections.size() == 1, "it needs a ticket")
	equal(seen.disconnections[0][1], "unauthorized")
	client.ticket = server.sign_ticket("zoë", 3)
	equal(client.start(), OK)
	await live(client)
	equal(client.world.player(client.player_id).name, "zoë")
	equal(client.world.player(client.player_id).team, 3)

	client.tls_server_name = "another.invalid"
	equal(client.start(), OK)
	await until(func() -> bool: return seen.disconnections.size() == 2, "the name is checked")
	equal(seen.connections, 1)


func test_a_server_is_read_commanded_and_finished() -> void:
	var server: PawlServer = _add_server(Shooter.new())
	equal(server.start(), OK)
	var client: PawlClient = add_client(server.bound_port)
	var seen: Recorder = Recorder.new(client)
	var replies: Array[PawlReply] = []
	server.room.replied.connect(func(reply: PawlReply) -> void: replies.append(reply))
	var hero: int = await hero_of(client)
	var number: int = server.room.send(PawlCommand.set_data(hero, {"lives": 3}))
	await until(func() -> bool: return replies.size() == 1, "the host is answered")
	equal([replies[0].command, replies[0].ok], [number, true])
	equal(server.room.read(func(world: PawlWorld) -> int: return world.data_of(hero)["lives"]), 3)
	equal(server.room.status().clients, 1)

	client.send(PawlCommand.post_message(Shooter.FINISH, []))
	await until(func() -> bool: return seen.results.size() == 1, "the match ends")
	equal(seen.results[0], {"winner": 1.0})


func test_a_server_refuses_bad_settings() -> void:
	var first: PawlServer = _add_server(null)
	equal(first.start(), OK)
	var second: PawlServer = _add_server(null)
	second.port = first.bound_port
	equal(second.start(), FAILED)
	expect_error(str(first.bound_port))
	second.port = 0
	second.secret = "short"
	equal(second.start(), FAILED)
	expect_error("32 bytes")
	equal(second.room, null)


## One player is on a slow link, and runs right, jumps and fires. The other runs left.
func _play(port: int, rules: PawlRules) -> Array[Recorder]:
	var ada: PawlClient = add_client(_add_link(port).port)
	var bob: PawlClient = add_client(port)
	ada.datagrams = false
	ada.rules = rules
	bob.rules = rules
	var seen: Array[Recorder] = [Recorder.new(ada), Recorder.new(bob)]
	var hers: PawlSpawner = add_spawner(ada, ["hero", "bullet"])
	var his: PawlSpawner = add_spawner(bob, ["hero", "bullet"])
	add_input(ada, "a")
	add_input(bob, "b")
	var her_hero: int = await hero_of(ada)
	var his_hero: int = await hero_of(bob)
	await live(ada)
	await ticks(ada, 30)
	var her_node: PawlBody2D = his.node_of(her_hero)
	var his_node: PawlBody2D = hers.node_of(his_hero)
	check(not her_node.is_mine() and (hers.node_of(her_hero) as PawlBody2D).is_mine(), "hers")
	near(her_node.global_position, Vector2(2000 * ada.player_id, -40), 2.0)

	var starts: Array[float] = [her_node.position.x, his_node.position.x]
	Input.action_press(&"a_right")
	Input.action_press(&"b_left")
	await until(func() -> bool: return her_node.position.x > starts[0] + 100.0, "he sees her run")
	await until(func() -> bool: return his_node.position.x < starts[1] - 100.0, "she sees him run")
	Input.action_release(&"a_right")
	Input.action_release(&"b_left")
	await tap(&"a_jump")
	await until(func() -> bool: return her_node.position.y < -80.0, "her jump goes up the screen")
	await _fire(ada, hers, seen[0])

	ada.send(PawlCommand.teleport(her_hero, Vector2.ZERO))
	await until(func() -> bool: return seen[0].replies.size() == 1, "she is answered")
	equal(seen[0].replies[0].code, "vetoed")
	await until(func() -> bool: return seen[1].removed.size() == 1, "he sees the bullet go")
	equal(seen[1].spawned.count(seen[1].removed[0]), 1)
	equal(ada.status().rules_error, "")
	ada.stop()
	bob.stop()
	return seen


## The bullet has one node, from before the server knows of it until it expires, and never blinks.
func _fire(client: PawlClient, spawner: PawlSpawner, seen: Recorder) -> void:
	var bullets: Array[int] = []
	var toggles: Array[bool] = []
	spawner.spawned.connect(
		func(node: Node2D, id: int) -> void:
			bullets.append(id)
			check(not client.confirmed_world.has_body(id), "the bullet is predicted")
			check(node.visible and node.global_position.y < -100.0, "it starts in its place")
			node.visibility_changed.connect(func() -> void: toggles.append(node.visible))
	)
	await tap(&"a_fire")
	await until(func() -> bool: return seen.removed.size() == 1, "the bullet expires")
	equal(bullets, seen.removed)
	equal(toggles, [false] as Array[bool])
	equal(seen.signals.size(), 2)
	var bang: PawlEvent = seen.signals[0]
	equal([bang.name, bang.player, bang.value], ["bang", client.player_id, 7.0])
	near(bang.point, Vector2(100, -200))
	equal([bang.certainty, bang.is_new()], [PawlEvent.Certainty.PREDICTED, true])
	equal(seen.signals[1].certainty, PawlEvent.Certainty.CONFIRMED)
	equal([seen.signals[1].prediction, seen.signals[1].is_new()], [bang.prediction, false])


func _slow_player_of(server_rules: PawlRules, client_rules: PawlRules) -> PawlClient:
	var server: PawlServer = _add_server(server_rules)
	equal(server.start(), OK)
	var client: PawlClient = add_client(_add_link(server.bound_port).port)
	client.datagrams = false
	client.rules = client_rules
	add_input(client, "a")
	await hero_of(client)
	await ticks(client, 30)
	return client


func _serve_shooter() -> Serve:
	return add_serve(["--scene", fixture("arena.json"), "--rules", fixture("shooter.lua")])


func _add_server(rules: PawlRules) -> PawlServer:
	var server: PawlServer = PawlServer.new()
	server.scene_file = fixture("arena.json")
	server.rules = rules
	server.port = 0
	server.http_port = 0
	add_child(server)
	return server


func _add_link(port: int) -> SlowLink:
	var link: SlowLink = SlowLink.new(port)
	add_child(link)
	return link
