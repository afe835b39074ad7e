@tool
extends RefCounted
## A body of the scene that is being made.

var path: String
## Its position and angle in the level's pixels. It has no scale, which goes into the shapes.
var frame: Transform2D
## As the scene will have them.
var fields: Dictionary = {}
var shapes: Array[Dictionary] = []


func is_dynamic() -> bool:
	return fields["type"] == "dynamic"


## A transform of the level, in the body's frame. Subtracting first keeps far bodies precise.
func local(transform: Transform2D) -> Transform2D:
	return Transform2D(-frame.get_rotation(), Vector2.ZERO) * transform.translated(-frame.origin)
