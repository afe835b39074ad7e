class_name PawlReply
extends PawlRecord
## What became of a command.

## The number that [code]send[/code] gave.
var command: int
var tick: int
var ok: bool
## Such as "forbidden" or "vetoed".
var code: String
## Why it was refused.
var message: String
## Which one of a batch was refused.
var operation: int
## The ids of what it made. Rules are told only the first.
var created: PackedInt64Array
## It replaces an earlier reply, whose tick the server lost in a power cut.
var revised: bool
