class_name PawlLibrary
extends RefCounted
## The add-on's native libraries.
##
## No script names a native class, so that all still parse when the libraries are missing.

## That of the native extension which these scripts are written for.
const BINDING_VERSION: int = 1

const _NATIVE_CLASS: StringName = &"PawlNativeLibrary"
const _OK: int = 0
const _NOT_FOUND: int = 3

static var _opened: bool = false


## Opens the libraries. Gives empty text if they work, or else the cause and the cure.
static func problem() -> String:
	if _opened:
		return ""
	if not ClassDB.class_exists(_NATIVE_CLASS):
		return (
			"the native extension pawl_godot is not loaded. It needs Godot 4.6 or later, and "
			+ "a library for %s on %s. " % [OS.get_name(), Engine.get_architecture_name()]
			+ "Unzip the whole add-on, with addons/pawl/bin, and open the project in the editor "
			+ "again. An exported game needs the libraries that the export put beside it."
		)
	var version: int = native().call(&"binding_version")
	if version != BINDING_VERSION:
		return (
			"the native extension pawl_godot has version %d, and the scripts need %d. "
			% [version, BINDING_VERSION]
			+ "Unzip the whole add-on again, from one release, and restart Godot."
		)
	if not PawlUnits.pixels_per_meter > 0.0 or is_inf(PawlUnits.pixels_per_meter):
		return "the project setting pawl/pixels_per_meter must be a positive number."
	_opened = native().call(&"open", PawlUnits.pixels_per_meter) != null
	return "" if _opened else last_message()


## The library's release, simulation revision and platform. Empty if there is a [method problem].
static func build() -> String:
	if not problem().is_empty():
		return ""
	return native().call(&"open", PawlUnits.pixels_per_meter)


## For the add-on's own scripts, once [method problem] has found none.
static func native() -> RefCounted:
	return ClassDB.instantiate(_NATIVE_CLASS)


## Calls a native method. If it fails or [param object] is null, this gives [param fallback]. A
## failure is reported as an error, unless it is only that something does not exist.
static func invoke(
	object: RefCounted, method: StringName, arguments: Array = [], fallback: Variant = null
) -> Variant:
	if object == null:
		return fallback
	var result: Variant = object.callv(method, arguments)
	if result != null:
		return result
	var failure: Dictionary = last_failure()
	if failure["code"] != _OK and failure["code"] != _NOT_FOUND:
		push_error("Pawl: %s: %s" % [method, failure["message"]])
	return fallback


## The [code]code[/code] and [code]message[/code] of this thread's last native call.
static func last_failure() -> Dictionary:
	return native().call(&"last_failure")


## Why this thread's last native call gave null.
static func last_message() -> String:
	return last_failure()["message"]
