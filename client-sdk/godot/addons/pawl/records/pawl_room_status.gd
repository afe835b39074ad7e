class_name PawlRoomStatus
extends PawlRecord
## The state of a room that this process hosts.

var tick: int
## At that tick.
var world_hash: int
var running: bool
## Why it is not running, such as how its rules failed.
var message: String
## Once the rules have finished the match, its result as JSON.
var result: String
var clients: int
