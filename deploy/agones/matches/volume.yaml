# Every match writes its result and its recording here, so the storage class must let many nodes write. Nothing is removed.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: npcd-matches
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 100Gi}
