class_name PawlFilter
extends RefCounted
## Which shapes a query of a [PawlWorld] meets.

## Must share a bit with a shape's category, which is its collision layer in an exported level.
var mask: int = 0xFFFFFFFF
## Whether it meets sensors.
var sensors: bool = false
## Whether it meets one-way shapes.
var one_way: bool = true
## A body that it passes through.
var ignore_body: int = 0


## The default filter, but for one body.
static func ignoring(body: int) -> PawlFilter:
	var filter: PawlFilter = PawlFilter.new()
	filter.ignore_body = body
	return filter
