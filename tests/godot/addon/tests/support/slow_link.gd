extends Node
## Carries one TCP connection at a time to a port on loopback, late, to leave time to predict.

const DELAY_MSEC: int = 60

var port: int

var _target: int
var _listener: TCPServer = TCPServer.new()
var _ends: Array[StreamPeerTCP] = []
## When each is due, the end that it is for, and its bytes.
var _in_flight: Array[Array] = []


func _init(target: int) -> void:
	_target = target
	_listener.listen(0, "127.0.0.1")
	port = _listener.get_local_port()


func _process(_delta: float) -> void:
	if _listener.is_connection_available():
		cut()
		_ends = [_listener.take_connection(), StreamPeerTCP.new()]
		_ends[1].connect_to_host("127.0.0.1", _target)
	for index: int in _ends.size():
		var end: StreamPeerTCP = _ends[index]
		end.poll()
		if end.get_status() == StreamPeerTCP.STATUS_CONNECTED and end.get_available_bytes() > 0:
			end.set_no_delay(true)
			var bytes: PackedByteArray = end.get_data(end.get_available_bytes())[1]
			_in_flight.append([Time.get_ticks_msec() + DELAY_MSEC, _ends[1 - index], bytes])
	while not _in_flight.is_empty() and _in_flight[0][0] <= Time.get_ticks_msec():
		var parcel: Array = _in_flight.pop_front()
		var end: StreamPeerTCP = parcel[1]
		var bytes: PackedByteArray = parcel[2]
		if end.get_status() == StreamPeerTCP.STATUS_CONNECTED:
			end.put_data(bytes)


## Flips a bit of this number, if it is on its way to the client. Gives whether it was.
func corrupt(number: int) -> bool:
	for parcel: Array in _in_flight:
		var bytes: PackedByteArray = parcel[2]
		for offset: int in bytes.size() - 7:
			if parcel[1] == _ends[0] and bytes.decode_s64(offset) == number:
				bytes[offset] ^= 1
				return true
	return false


func cut() -> void:
	for end: StreamPeerTCP in _ends:
		end.disconnect_from_host()
	_ends = []
	_in_flight = []
