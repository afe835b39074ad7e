@tool
extends RefCounted
## An export's errors and warnings, each told once.

const Text := preload("text.gd")

var errors: PackedStringArray = []
var warnings: PackedStringArray = []
var _told: Dictionary[String, bool] = {}


func fail(path: String, message: String) -> void:
	_tell(errors, path, message)


func warn(path: String, message: String) -> void:
	_tell(warnings, path, message)


func _tell(list: PackedStringArray, path: String, message: String) -> void:
	var line := Text.printable("%s: %s" % [path, message])
	if not _told.has(line):
		_told[line] = true
		list.append(line)
