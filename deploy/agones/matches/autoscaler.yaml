apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: npcd-matches
spec:
  fleetName: npcd-matches
  policy:
    type: Buffer
    buffer:
      bufferSize: 8 # as many matches as can begin in the time that a new pod takes to be Ready
      maxReplicas: 200
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 5}
