@tool
extends RefCounted
## Godot gives a spring a stiffness, and Pawl a frequency, which depends on the joined masses.

const Body := preload("body.gd")
const World := preload("world.gd")


static func of_spring(spring: DampedSpringJoint2D, a: Body, b: Body) -> Dictionary:
	var mobility := _mobility(a) + _mobility(b)
	# Godot's solver applies the damping anew on every second iteration.
	var iterations: int = ProjectSettings.get_setting("physics/2d/solver/solver_iterations")
	return _tuned("spring", spring.stiffness, spring.damping * ceilf(iterations / 2.0), mobility)


## Softness is the speed that a unit of impulse leaves unopposed, and the bias is the share of a
## gap that is closed in a tick. Together they are a damped spring.
static func of_pin(pin: PinJoint2D, a: Body, b: Body) -> Dictionary:
	var bias := pin.bias
	if bias == 0:
		bias = ProjectSettings.get_setting("physics/2d/solver/default_constraint_bias")
	var rate := World.tick_rate()
	var stiffness := bias * rate * rate / pin.softness
	var damping := (1 - bias) * rate / pin.softness
	return _tuned("constraint", stiffness, damping, _mobility(a) + _mobility(b))


static func _tuned(prefix: String, stiffness: float, damping: float, mobility: float) -> Dictionary:
	if stiffness <= 0 or mobility == 0:
		return {}
	var frequency := sqrt(stiffness * mobility)
	return {
		prefix + "_hertz": frequency / TAU,
		prefix + "_damping_ratio": damping * mobility / (2 * frequency),
	}


## The inverse of its mass.
static func _mobility(body: Body) -> float:
	var mass: float = body.fields.get("mass", 0.0)
	return 1 / mass if body.is_dynamic() and mass > 0 else 0.0
