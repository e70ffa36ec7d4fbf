# kubectl create -f allocation.yaml -o json
#
# It leaves the counter alone, as npcd sets that to the players who have really come.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    # A world that has players, with room to spare for others who are on their way there.
    - matchLabels: {agones.dev/fleet: npcd-worlds}
      gameServerState: Allocated
      counters:
        players: {minAvailable: 10}
    # Or else an empty one.
    - matchLabels: {agones.dev/fleet: npcd-worlds}
      gameServerState: Ready
