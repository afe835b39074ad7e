@tool
extends RefCounted
## A node and where it is in the level. Godot gives global transforms only inside the tree.

var node: Node
## The node whose metadata counts: a TileMap for its layers, and otherwise the node itself.
var annotated: Node
var path: String
var transform: Transform2D
## The nearest ancestor that moves, and takes this node along.
var carrier: Node
## Its process mode is, or inherits, "disabled".
var disabled: bool


func path_of(child_name: String) -> String:
	return child_name if path == "." else path + "/" + child_name
