# kubectl create -f allocation.yaml -o json
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels: {agones.dev/fleet: npcd-matches}
  metadata:
    # Each may be left out. npcd/world would name another world file, beside the one that the fleet waits with.
    annotations:
      npcd/match-id: final-7
      npcd/seed: "42"
