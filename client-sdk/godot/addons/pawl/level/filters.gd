@tool
extends RefCounted
## Turns layers and masks into categories and masks under which the same pairs meet.
##
## In Godot it is enough that a moving body or an area scans the other's layer. In Pawl each must
## accept the other. So what is fixed accepts everything, and where only one of two others scans,
## it gets a spare bit that stands for its mask, which all that it scans accept.

const Report := preload("report.gd")
const ALL := 0xffff_ffff

enum Role { FIXED, MOVER, SENSOR }


class Group:
	extends RefCounted
	var role: Role
	var layer: int
	var mask: int
	var first_path: String
	var shapes: Array[Dictionary] = []

	func scans(other: Group) -> bool:
		return role != Role.FIXED and other.role != Role.SENSOR and mask & other.layer != 0

	func accepted() -> int:
		return ALL if role == Role.FIXED else mask


var _report: Report
var _groups: Dictionary[Array, Group] = {}


func _init(report: Report) -> void:
	_report = report


func add(path: String, shape: Dictionary, role: Role, layer: int, mask: int) -> void:
	var key := [role, layer, 0 if role == Role.FIXED else mask]
	if not _groups.has(key):
		var group := Group.new()
		group.role = role
		group.layer = layer
		group.mask = mask
		group.first_path = path
		_groups[key] = group
	_groups[key].shapes.append(shape)


func resolve() -> void:
	var groups: Array[Group] = _groups.values()
	var bit_of_mask := _spare_bits(groups)
	for group in groups:
		var category := group.layer
		var mask := group.accepted()
		for scanned in bit_of_mask:
			var bit := bit_of_mask[scanned]
			if group.role == Role.FIXED:
				break
			if group.mask == scanned:
				category |= bit
			mask &= ~bit
			if group.role == Role.MOVER and group.layer & scanned:
				mask |= bit
		for shape in group.shapes:
			if category != 1:
				shape["category"] = category
			if mask != ALL:
				shape["mask"] = mask


func _spare_bits(groups: Array[Group]) -> Dictionary[int, int]:
	var taken := 0
	for group in groups:
		taken |= group.layer
	var bit_of_mask: Dictionary[int, int] = {}
	for group in groups:
		if not _scans_unseen(group, groups) or bit_of_mask.has(group.mask):
			continue
		var bit := 1 << 31
		while taken & bit:
			bit >>= 1
		if bit == 0:
			var advice := "its mask needs a layer that nothing is on; use fewer layers or masks"
			_report.fail(group.first_path, advice)
		taken |= bit
		bit_of_mask[group.mask] = bit
	return bit_of_mask


func _scans_unseen(group: Group, groups: Array[Group]) -> bool:
	var unseen := false
	for other in groups:
		if not group.scans(other) or other.accepted() & group.layer:
			continue
		unseen = true
		if group.role == Role.MOVER and other.role == Role.MOVER:
			var message := "it scans %s, which does not scan it; in Pawl each pushes the other"
			_report.warn(group.first_path, message % other.first_path)
	return unseen
