class_name PawlRecord
extends RefCounted
## A copy of something that Pawl reported. Changing it changes nothing in the world.
##
## Lengths are in pixels, with y down, and angles are clockwise radians. An id of 0 is none.


## Sets the record's properties from a native [Dictionary], and gives it back. Gives null for null.
static func filled(record: PawlRecord, fields: Variant) -> PawlRecord:
	if fields == null:
		return null
	for key: String in fields:
		assert(key in record or key == "kind", "the record lacks " + key)
		record.set(key, fields[key])
	return record
