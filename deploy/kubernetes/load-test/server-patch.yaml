apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: npcd
spec:
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  template:
    spec:
      containers:
        - name: npcd
          env:
            - {name: NPCD_MAX_PER_ADDRESS, value: "4000"} # the bots of a pod share its address
            - {name: NPCD_AUDIENCE, value: load-test} # so that their tokens open no other world
---
apiVersion: v1
kind: Service
metadata:
  name: npcd
spec:
  type: ClusterIP
  externalTrafficPolicy: null
