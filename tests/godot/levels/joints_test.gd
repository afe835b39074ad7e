extends "suite.gd"
## Joints, against Godot's own physics. Each rig hangs from a turned post.

var rigs := 0


func test_pendulums_swing_alike() -> void:
	for mass: float in [0.1, 1, 40]:
		_rig(PinJoint2D.new(), {}, {"position": Vector2(60, 150), "mass": mass})
	await run_both(50)
	_all_agree(4)


func test_a_soft_pin_sags_as_far() -> void:
	for softness: float in [2, 16]:
		for mass: float in [1, 3]:
			_rig(PinJoint2D.new(), {"softness": softness}, {"mass": mass})
	_rig(PinJoint2D.new(), {"softness": 16, "bias": 0.1}, {"position": Vector2(0, 80)})
	await run_both(900)
	_all_agree(1)
	check(position_of("R3/Bob").y > 50, "the softest sags")


func test_a_motor_turns_clockwise() -> void:
	var motor := {"motor_enabled": true, "motor_target_velocity": 2}
	_rig(PinJoint2D.new(), motor, {"inertia": 1, "angular_damp_mode": 1})
	await run_both(60)
	_all_agree(1, 0.1)
	near(record["bodies"]["R0/Bob"]["spin"], -2, 0.01, "the spin")


func test_limits_stop_a_fall_to_either_side() -> void:
	var limited := {"angular_limit_enabled": true}
	limited.merge({"angular_limit_lower": -0.2, "angular_limit_upper": 0.6})
	for side: int in [1, -1]:
		_rig(PinJoint2D.new(), limited, {"position": Vector2(side * 100, 0), "rotation": 0})
	# Godot's own limits give way under this load, so it cannot be the judge.
	run_pawl(120)
	near(record["bodies"]["R0/Bob"]["angle"], -0.6, 0.01, "the clockwise stop")
	near(record["bodies"]["R1/Bob"]["angle"], 0.2, 0.01, "the other stop")
	var joint := level.get_node("R0/Joint") as PinJoint2D
	joint.motor_enabled = true
	refuses("R0/Joint: a motor that meets a limit")
	joint.set_meta(&"pawl_max_motor_effort", 5)
	run_pawl()


func test_grooves_end_at_the_same_place() -> void:
	for rotation: float in [0, 0.7, 2.5]:
		var groove := {"length": 120, "initial_offset": 40, "rotation": rotation}
		groove["scale"] = Vector2(1.5, 1.5)
		_rig(GrooveJoint2D.new(), groove, {"position": Vector2(0, 60).rotated(rotation)})
	await run_both(120)
	_all_agree(1)


func test_springs_swing_and_settle_alike() -> void:
	for ticks: int in [40, 600]:
		renew()
		rigs = 0
		for mass: float in [0.5, 2]:
			for rest: float in [0, 60]:
				var spring := {"length": 100, "rest_length": rest, "stiffness": 30, "damping": 0.4}
				_rig(DampedSpringJoint2D.new(), spring, {"position": Vector2(0, 100), "mass": mass})
		await run_both(ticks)
		_all_agree(3)


func test_a_spring_off_the_centre_is_as_stiff() -> void:
	var spring := {"length": 100, "stiffness": 30, "damping": 1}
	_rig(DampedSpringJoint2D.new(), spring, {"position": Vector2(20, 100), "angular_damp": 5})
	await run_both(1800)
	_all_agree(2, 0.1)


func test_a_plank_on_two_springs_sags_as_far() -> void:
	add(StaticBody2D.new(), "Roof")
	solid(RigidBody2D.new(), "Plank", box(200, 20), {"position": Vector2(0, 100), "mass": 3})
	for side: int in [-1, 1]:
		var spring := {"node_a": ^"../Roof", "node_b": ^"../Plank", "length": 100}
		add(DampedSpringJoint2D.new(), "S%d" % side, spring).set(&"position", Vector2(side * 90, 0))
	await run_both(600)
	agree("Plank", 2)
	check(position_of("Plank").y > 160, "the plank sags")


func test_collision_between_joined_bodies() -> void:
	for disabled: bool in [true, false]:
		var groove := {"length": 200, "initial_offset": 0, "position": Vector2(0, -100)}
		groove["disable_collision"] = disabled
		var rig := _rig(GrooveJoint2D.new(), groove, {"position": Vector2(0, -100)})
		add(CollisionShape2D.new(), "Shape", {"shape": circle(20)}, rig.get_node("Post"))
	await run_both(60)
	_all_agree(1)
	run_pawl()
	equal(len(scene["joints"]), 2, "the number of joints of a level in the tree")
	near((level.get_node("R1/Bob") as Node2D).position.y, -35, 2, "the height on the post")


func test_an_exception_to_collision() -> void:
	var ball := solid(RigidBody2D.new(), "Ball", circle(10)) as RigidBody2D
	ball.add_collision_exception_with(ground())
	await run_both(60)
	agree("Ball", 8)
	check(position_of("Ball").y > 400, "the ball falls through")


func test_a_joint_breaks_above_its_limit() -> void:
	for limit: float in [9.7, 9.9]:
		var nail := {"metadata/pawl_break_force": limit, "metadata/pawl_tag": "nail"}
		_rig(PinJoint2D.new(), nail, {})
	run_pawl(30)
	equal(len(record["joints"]), 1, "the joints left")
	equal(record["events"][0]["joint"], "R0/Joint")
	equal(entity("R1/Joint")["tag"], "nail")


func test_joints_that_hold_nothing() -> void:
	_rig(PinJoint2D.new(), {"node_b": ^"../Gone"}, {})
	_rig(PinJoint2D.new(), {}, {"metadata/pawl_skip": true})
	_rig(DampedSpringJoint2D.new(), {}, {"freeze": true})
	run_pawl()
	warns("R0/Joint: it is left out")
	warns("R1/Joint: it is left out")
	equal(len(scene["joints"]), 1, "the number of joints")


func _rig(joint: Joint2D, settings: Dictionary, bob: Dictionary) -> Node:
	var rig := add(Node2D.new(), "R%d" % rigs, {"position": Vector2(rigs * 600, 0)})
	rigs += 1
	add(StaticBody2D.new(), "Post", {"rotation": 1}, rig)
	var properties := bob.merged({"rotation": -0.4, "can_sleep": false})
	var body := add(RigidBody2D.new(), "Bob", properties, rig)
	add(CollisionShape2D.new(), "Shape", {"shape": circle(15)}, body)
	add(joint, "Joint", settings.merged({"node_a": ^"../Post", "node_b": ^"../Bob"}), rig)
	return rig


func _all_agree(pixels: float, radians: float = 0.03) -> void:
	for index in rigs:
		agree("R%d/Bob" % index, pixels, radians)
