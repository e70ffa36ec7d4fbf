apiVersion: v1
kind: Service
metadata:
  name: npcd
spec:
  type: LoadBalancer
  # Keeps players' own addresses. Otherwise they would seem to come from a few nodes, and max_per_address refuse them.
  externalTrafficPolicy: Local
  # A pod that drains is not ready, and its players' datagrams must still reach it.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: server
  ports:
    - {name: game, protocol: UDP, port: 7777, targetPort: game}
---
apiVersion: v1
kind: Service
metadata:
  name: npcd-admin
spec:
  clusterIP: None
  publishNotReadyAddresses: true # the metrics are there while it loads and drains
  selector:
    app.kubernetes.io/component: server
  ports:
    - {name: admin, protocol: TCP, port: 7780, targetPort: admin}
