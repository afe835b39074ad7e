@tool
extends RefCounted
## Pawl's rule for names, tags and text: 64 bytes, and no control characters.

const MAX_BYTES := 64
const DIGEST_LENGTH := 12


static func printable(text: String) -> String:
	for index in text.length():
		var code := text.unicode_at(index)
		if code < 0x20 or (code >= 0x7f and code < 0xa0):
			text[index] = " "
	return text


static func fitted(text: String) -> String:
	var kept := printable(text.left(MAX_BYTES))
	while kept.to_utf8_buffer().size() > MAX_BYTES:
		kept = kept.left(-1)
	return kept


## A path that does not fit keeps its end, which says the most, after a digest that keeps it unique.
static func name_for(path: String) -> String:
	if fitted(path) == path:
		return path
	var end := printable(path.right(MAX_BYTES))
	while end.to_utf8_buffer().size() >= MAX_BYTES - DIGEST_LENGTH:
		end = end.substr(1)
	return path.sha256_text().left(DIGEST_LENGTH) + "~" + end
