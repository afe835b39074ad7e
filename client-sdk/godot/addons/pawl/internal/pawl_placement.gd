class_name PawlPlacement
extends RefCounted
## Gives a node a global position and heading, and keeps the scale that the game gave it.
##
## Godot reads a [code]scale.x[/code] of -1 back from a transform as a half turn and a
## [code]scale.y[/code] of -1. So nothing here sets a whole transform.


## A node's global position and heading. A mirror to the left or right does not turn it.
static func of(node: Node2D) -> Transform2D:
	return Transform2D(_heading(node, parent_frame(node)), node.global_position)


static func move(node: Node2D, to: Transform2D) -> void:
	var parent: Transform2D = parent_frame(node)
	if parent.determinant() == 0.0:
		return
	# Most bodies rest, and moving a node costs far more than these tests.
	if node.global_position != to.origin:
		node.global_position = to.origin
	var turn: float = angle_difference(_heading(node, parent), to.get_rotation())
	if is_zero_approx(turn):
		return
	if parent.is_conformal():
		node.rotation = wrapf(node.rotation + turn * signf(parent.determinant()), -PI, PI)
		return
	# An unevenly scaled parent would stretch it as it turns, and its body is rigid.
	var unscaled: Transform2D = Transform2D(node.rotation, Vector2.ONE, node.skew, Vector2.ZERO)
	var turned: Transform2D = parent.affine_inverse() * (parent * unscaled).rotated(turn)
	node.rotation = turned.get_rotation()
	node.skew = turned.get_skew()
	node.scale *= turned.get_scale()


## The global transform that a node inherits.
static func parent_frame(node: CanvasItem) -> Transform2D:
	var parent: CanvasItem = node.get_parent() as CanvasItem
	if parent == null or node.top_level:
		return Transform2D.IDENTITY
	return parent.get_global_transform()


static func _heading(node: Node2D, parent: Transform2D) -> float:
	var forward: Vector2 = parent.basis_xform(Vector2.from_angle(node.rotation))
	return (forward * signf(parent.determinant())).angle()
