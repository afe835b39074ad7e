extends "suite.gd"
## Asks both engines the same point and ray queries. Pawl is asked by way of Lua rules.

const RULES_FILE := "res://probes.lua"
const PROBES_PER_TICK := 50
const RULES := """local probes = {%s}
return {before_step = function(game)
  for index = game.tick * %d + 1, math.min((game.tick + 1) * %d, #probes) do
    local x, y, dx, dy, mask = table.unpack(probes[index])
    local filter = {mask = mask, sensors = true}
    local hits = game:overlap_point({x, y}, filter)
    if dx ~= 0 or dy ~= 0 then hits = {game:cast_ray({x, y}, {dx, dy}, filter)[1]} end
    for _, hit in ipairs(hits) do
      game:command{op = "signal", name = "hit", body = hit.body, value = index - 1,
                   point = hit.point}
    end
  end
end}"""
## In pixels. A probe whose answer changes within this of an edge is not compared.
const MARGIN := 0.05
const NUDGES: Array[Vector2] = [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]

var random := RandomNumberGenerator.new()
var hits := 0
var misses := 0


## Each probe starts near one of [param spots]. Rays go [param ray_length] pixels.
func compare_queries(
	spots: PackedVector2Array, spread: float, ray_length: float, count: int, what: String
) -> void:
	run_pawl()
	var outside := result.json
	await run_godot(2)
	var starts: PackedVector2Array = []
	var moves: PackedVector2Array = []
	var masks: PackedInt32Array = []
	var rows: PackedStringArray = []
	for index in count:
		var start_point := spots[random.randi() % spots.size()] + scatter(spread)
		var move := Vector2.from_angle(random.randf() * TAU) * ray_length * (index % 2)
		starts.append(start_point)
		moves.append(move)
		masks.append(random.randi_range(1, 3))
		rows.append("{%s, %s, %d}" % [_in_meters(start_point), _in_meters(move), masks[-1]])
	var rules := FileAccess.open(RULES_FILE, FileAccess.WRITE)
	rules.store_string(RULES % [",\n".join(rows), PROBES_PER_TICK, PROBES_PER_TICK])
	rules.close()
	var ticks := ceili(count / float(PROBES_PER_TICK)) + 1
	run_pawl(ticks, ["--rules", ProjectSettings.globalize_path(RULES_FILE)])
	check(result.json == outside, what + " is another scene once it is in the tree")

	var answers: Dictionary[int, Dictionary] = {}
	for event: Dictionary in record["events"]:
		if event["type"] == "signal":
			var index: int = event["value"]
			var answer: Dictionary = answers.get_or_add(index, {})
			answer[event["body"]] = to_pixels(event["point"])
	for index in count:
		var answer: Dictionary = answers.get(index, {})
		if moves[index] == Vector2.ZERO:
			_compare_point(starts[index], masks[index], answer, what)
		else:
			_compare_ray(starts[index], moves[index], masks[index], answer, what)


func scatter(spread: float) -> Vector2:
	return Vector2(random.randf_range(-spread, spread), random.randf_range(-spread, spread))


func check_coverage(least: int) -> void:
	check(hits >= least and misses >= least, "only %d hits and %d misses" % [hits, misses])


func _in_meters(pixels: Vector2) -> String:
	return "%.9f, %.9f" % [pixels.x / pixels_per_meter, -pixels.y / pixels_per_meter]


func _compare_point(point: Vector2, mask: int, answer: Dictionary, what: String) -> void:
	var expected := _holders(point, mask)
	for nudge in NUDGES:
		if _holders(point + nudge * MARGIN, mask) != expected:
			return
	var actual := answer.keys()
	actual.sort()
	equal(actual, expected, "%s: what holds %s" % [what, point])
	_count(not expected.is_empty())


func _compare_ray(
	from: Vector2, move: Vector2, mask: int, answer: Dictionary, what: String
) -> void:
	var expected := _ray_end(from, move, mask)
	for nudge in NUDGES:
		var beside := from + nudge * MARGIN
		if _holders(beside, mask) or _ray_end(beside, move, mask).distance_to(expected) > 0.3:
			return
	var actual: Vector2 = from + move if answer.is_empty() else answer.values()[0]
	near(actual, expected, 0.3, "%s: the end of a ray from %s" % [what, from])
	_count(expected != from + move)


func _count(hit: bool) -> void:
	hits += int(hit)
	misses += int(not hit)


func _holders(point: Vector2, mask: int) -> Array:
	var query := PhysicsPointQueryParameters2D.new()
	query.position = point
	query.collision_mask = mask
	query.collide_with_areas = true
	var names := {}
	for hit in level.get_world_2d().direct_space_state.intersect_point(query, 256):
		var node: Node = hit["collider"]
		names[name_in_pawl(node)] = true
	names.sort()
	return names.keys()


func name_in_pawl(node: Node) -> String:
	return Level.name_of(level, node)


func _ray_end(from: Vector2, move: Vector2, mask: int) -> Vector2:
	var query := PhysicsRayQueryParameters2D.create(from, from + move, mask)
	query.collide_with_areas = true
	return level.get_world_2d().direct_space_state.intersect_ray(query).get("position", from + move)
