@tool
extends RefCounted
## Friction, bounce and the constant velocity of conveyors.

const Report := preload("report.gd")

var _report: Report
## Those whose bounce another's would add to, and one of them that moves.
var _bouncy: Dictionary[String, bool] = {}
var _bouncy_mover := ""


func _init(report: Report) -> void:
	_report = report


func fields_of(path: String, material: PhysicsMaterial, moves: bool) -> Dictionary:
	if material == null:
		return {"friction": 1.0}
	var fields := {"friction": material.friction}
	if material.rough:
		_report.warn(path, '"rough" is left out: a contact has the smaller of two frictions')
	if material.bounce > 0 and material.absorbent:
		_report.warn(path, '"absorbent" is left out: it takes nothing from a bounce')
	elif material.bounce > 0:
		fields["restitution"] = minf(material.bounce, 1)
		if material.bounce < 1:
			_bouncy[path] = true
			if moves and _bouncy_mover.is_empty():
				_bouncy_mover = path
	return fields


## The part of a velocity that runs along the top of a shape, in pixels a second.
func speed_along(path: String, velocity: Vector2, shape_rotation: float) -> float:
	var along := Vector2.from_angle(wrapf(shape_rotation, -PI / 4, PI / 4))
	if absf(along.cross(velocity)) > 0.01 * velocity.length():
		_report.warn(path, "only the part of its constant velocity along its top is kept")
	return along.dot(velocity)


func compare() -> void:
	if _bouncy.size() > 1 and _bouncy_mover:
		var message := "it and %d more bounce; Godot adds two bounces, and Pawl takes the larger"
		_report.warn(_bouncy_mover, message % (_bouncy.size() - 1))
