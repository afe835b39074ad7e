class_name PawlMessage
extends PawlRecord
## A game message, from [method PawlCommand.post_message].

var tick: int
## Its sender.
var player: int
var channel: int
var data: PackedByteArray
