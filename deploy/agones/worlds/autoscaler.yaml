apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: npcd-worlds
spec:
  fleetName: npcd-worlds
  policy:
    type: Counter
    counter:
      key: players
      bufferSize: 100 # free places, over all of the worlds
      minCapacity: 200
      maxCapacity: 2000 # ten worlds
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 15}
