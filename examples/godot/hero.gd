extends PawlBody2D
## A player's hero. This window's own is green.


func _ready() -> void:
	modulate = Color.MEDIUM_SPRING_GREEN if is_mine() else Color.ORANGE


func _draw() -> void:
	draw_rect(Rect2(-20, -15, 40, 30), Color.WHITE)
	for y: float in [-15.0, 15.0]:
		draw_circle(Vector2(0, y), 20.0, Color.WHITE)
	for x: float in [-7.0, 7.0]:
		draw_circle(Vector2(x, -16), 3.5, Color.BLACK)
