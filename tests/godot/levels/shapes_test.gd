extends "probing_suite.gd"
## Shapes and transforms.


func test_generated_levels_answer_queries_as_in_godot() -> void:
	for number in 24:
		renew()
		random.seed = number
		pixels_per_meter = [16.0, 100.0, 333.0][number % 3]
		level.position = scatter(pow(17, number % 4))
		var groups: Array[Node] = [level]
		for index in 6:
			var group := Node.new() if index == 4 else Node2D.new()
			var properties := {} if index == 4 else {"transform": _any_transform(400, number % 2)}
			var parent := groups[random.randi() % groups.size()]
			groups.append(add(group, "G%d" % index, properties, parent))
		var shapes: Array[Node2D] = []
		for index in 1 + number:
			shapes += _add_any_body("B%d" % index, groups[random.randi() % 7], number % 2)
		tree.root.add_child(level)
		var spots: PackedVector2Array = []
		for shape in shapes:
			spots.append(shape.global_position)
		tree.root.remove_child(level)
		await compare_queries(spots, 70, 120, 400, "level %d" % number)
	check_coverage(1500)


func test_an_ellipse_keeps_its_size() -> void:
	solid(StaticBody2D.new(), "Egg", circle(50), {"scale": Vector2(3, 1)})
	run_pawl()
	warns("Egg/Shape: it is round and scaled unevenly")
	var area := 0.0
	for shape: Dictionary in entity("Egg")["shapes"]:
		var corners: Array = shape["vertices"]
		for index in corners.size():
			area += to_pixels(corners[index - 1]).cross(to_pixels(corners[index])) / 2
	near(absf(area) / (PI * 150 * 50), 1, 0.01, "its share of the true area")


func test_polygons_on_both_sides_of_the_limit_on_corners() -> void:
	for corners: int in [3, 8, 9, 14, 15, 600]:
		renew()
		var outline: PackedVector2Array = []
		for index in corners:
			outline.append(Vector2.from_angle(TAU * index / corners) * 200)
		var shape := ConvexPolygonShape2D.new()
		shape.points = outline
		solid(StaticBody2D.new(), "Rock", shape)
		run_pawl()
		equal(len(entity("Rock")["shapes"]), ceili((corners - 2) / 6.0), "the number of shapes")
		equal(result.warnings, [])


func test_pawl_loads_every_sliver_that_is_kept() -> void:
	var body := add(StaticBody2D.new(), "Dust")
	random.seed = 1
	for index in 3000:
		var size := Vector2(_any_size(), _any_size())
		var hull := ConvexPolygonShape2D.new()
		hull.set_point_cloud([-size, size, size * scatter(1), size * scatter(1), size.orthogonal()])
		var capsule := CapsuleShape2D.new()
		capsule.height = size.x + size.y
		capsule.radius = size.x / 2
		var lines := ConcavePolygonShape2D.new()
		lines.segments = [Vector2.ZERO, size, size, size * scatter(1), size * scatter(1), -size]
		var properties := {
			"shape": [hull, capsule, lines, box(size.x, size.y), circle(size.x)][index % 5],
			"position": scatter(pow(10, random.randf_range(0, 6))),
			"rotation": random.randf() * TAU,
			"scale": Vector2(1, _any_size() if index % 2 else 1.0),
		}
		add(CollisionShape2D.new(), "S%d" % index, properties, body)
	run_pawl()
	check(len(entity("Dust")["shapes"]) > 2000, "most shapes are kept")
	check("under 0.5 mm" in "".join(result.warnings), "some shapes are left out")


func test_a_world_boundary_holds_what_falls_on_it() -> void:
	for side: int in [-1, 1]:
		var boundary := WorldBoundaryShape2D.new()
		boundary.normal = Vector2(side, -2).normalized()
		boundary.distance = -150
		solid(StaticBody2D.new(), "Slope%d" % side, boundary, {"scale": Vector2(-2, 2)})
	solid(RigidBody2D.new(), "Ball", circle(20))
	await run_both(200)
	agree("Ball", 2, PI)
	warns("Slope1/Shape: a world boundary becomes a box")


func test_shapes_that_are_off_or_broken() -> void:
	var body := solid(StaticBody2D.new(), "Wall", SeparationRayShape2D.new())
	add(CollisionShape2D.new(), "Off", {"shape": circle(5), "disabled": true}, body)
	add(CollisionShape2D.new(), "Skipped", {"shape": circle(5), "metadata/pawl_skip": true}, body)
	add(CollisionShape2D.new(), "Empty", {}, body)
	add(CollisionShape2D.new(), "Stray", {"shape": circle(5)})
	run_pawl()
	var segment := {"type": "segment", "a": [0, 0], "b": [0, -0.2], "friction": 1}
	equal(entity("Wall")["shapes"], [segment])
	warns("Wall/Shape: a separation ray")
	warns("Wall/Empty: it has no shape")
	warns("Stray: its parent is no body")
	var bow: PackedVector2Array = [Vector2(0, 0), Vector2(90, 90), Vector2(90, 0), Vector2(0, 90)]
	add(CollisionPolygon2D.new(), "Bow", {"polygon": bow}, body)
	run_pawl()
	warns("Wall/Bow: its outline crosses itself")
	Engine.print_error_messages = false
	var tangle := bow.duplicate()
	random.seed = 1
	while tangle.size() < 100 and Geometry2D.decompose_polygon_in_convex(tangle):
		tangle.append(scatter(100))
	add(CollisionPolygon2D.new(), "Tangle", {"polygon": tangle}, body)
	Engine.print_error_messages = true
	refuses("Wall/Tangle: Godot cannot cut")


func _any_size() -> float:
	return pow(10, random.randf_range(-2.5, 2.5))


## Godot's round shapes become polygons if [param uneven], so such a level has none.
func _any_transform(spread: float, uneven: bool) -> Transform2D:
	var scale := Vector2.ONE * random.randf_range(0.7, 1.4)
	if uneven:
		scale.y = random.randf_range(0.7, 1.4)
	scale.x *= -1 if random.randf() < 0.3 else 1
	var skew := random.randf_range(-0.3, 0.3) if uneven else 0.0
	return Transform2D(random.randf() * TAU, scale, skew, scatter(spread))


func _add_any_body(name: String, parent: Node, uneven: bool) -> Array[Node2D]:
	var properties := {
		"transform": _any_transform(300, uneven),
		"collision_layer": random.randi_range(1, 3),
		"top_level": random.randf() < 0.1,
	}
	var object := Area2D.new() as Node if random.randf() < 0.3 else StaticBody2D.new()
	var body := add(object, name, properties, parent)
	var shapes: Array[Node2D] = []
	for index in random.randi_range(1, 3):
		var shape := _any_shape(uneven)
		add(shape, "S%d" % index, {"disabled": random.randf() < 0.1}, body)
		shape.transform = _any_transform(50, uneven)
		shapes.append(shape)
	return shapes


func _any_shape(uneven: bool) -> Node2D:
	var size := Vector2(random.randf_range(10, 50), random.randf_range(10, 120))
	var node := CollisionShape2D.new()
	match random.randi_range(2 if uneven else 0, 7):
		0:
			node.shape = circle(size.x)
		1:
			var capsule := CapsuleShape2D.new()
			capsule.radius = size.x
			capsule.height = size.y
			node.shape = capsule
		2:
			node.shape = box(size.x, size.y)
		3:
			var segment := SegmentShape2D.new()
			segment.a = scatter(60)
			segment.b = scatter(60)
			node.shape = segment
		4:
			var convex := ConvexPolygonShape2D.new()
			convex.set_point_cloud(_any_outline(0.97))
			node.shape = convex
		var kind:
			node.free()
			var polygon := CollisionPolygon2D.new()
			polygon.polygon = _any_outline(0.3)
			if kind == 7:
				polygon.build_mode = CollisionPolygon2D.BUILD_SEGMENTS
			return polygon
	return node


func _any_outline(least_radius: float) -> PackedVector2Array:
	var corners := random.randi_range(3, 40)
	var turn := TAU if random.randf() < 0.5 else -TAU
	var outline: PackedVector2Array = []
	for index in corners:
		var radius := 70 * random.randf_range(least_radius, 1)
		outline.append(Vector2.from_angle(turn * index / corners) * radius)
	return outline
