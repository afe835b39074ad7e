# Claims space for one room: on a server in use if one has any, and otherwise on a fresh one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    # A server that is draining sets its capacity to 0, so it does not match.
    - gameServerState: Allocated
      matchLabels: {agones.dev/fleet: pawl}
      # Agones sets this label a moment before the server sees it and drains.
      matchExpressions:
        - {key: pawl/retiring, operator: DoesNotExist}
      counters:
        rooms: {minAvailable: 1}
    - gameServerState: Ready
      matchLabels: {agones.dev/fleet: pawl}
  # The fullest first, so that the others can empty.
  priorities:
    - {type: Counter, key: rooms, order: Ascending}
  counters:
    rooms: {action: Increment, amount: 1}
