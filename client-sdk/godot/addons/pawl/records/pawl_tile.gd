class_name PawlTile
extends PawlRecord
## A cell of a body's tile map.

## As [code]set_tiles[/code] takes it: counted from the map's lower left, with y up.
var cell: Vector2i
## 0 for none.
var kind: int
## In the world.
var center: Vector2
