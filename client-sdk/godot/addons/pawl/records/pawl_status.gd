class_name PawlStatus
extends PawlRecord
## The state of a client's connection.

enum Phase { CONNECTING, LOADING, CATCHING_UP, LIVE, CLOSED }

var phase: Phase = Phase.CLOSED
## From 0 to 1 while loading, and again while catching up.
var progress: float
var player: int
var role: PawlPlayer.Role
var tick_rate: int
## The last tick whose hash was verified.
var tick: int
## The latest that the server has mentioned.
var room_tick: int
var input_delay_ticks: int
var round_trip_seconds: float
var rollbacks: int
var desyncs: int
var room_running: bool
## Why the room is not running.
var room_message: String
## How the rules last failed in prediction. Empty if they have not.
var rules_error: String
## Datagrams carry the connection too.
var lane_in_use: bool
