class_name PawlHit
extends PawlRecord
## What a query met. An overlap sets only the body, the shape and the cell.

var body: int
var shape: int
## How much of the motion was travelled.
var fraction: float
var point: Vector2
## A unit vector, out of the shape that was hit.
var normal: Vector2
## Of a tile, as in [member PawlTile.cell].
var cell: Vector2i
