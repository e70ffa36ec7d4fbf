apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: npcd
spec:
  replicas: 1 # a second would be another world, behind the same address
  serviceName: npcd-admin
  podManagementPolicy: Parallel # or a pod that never gets ready would hold up the update that mends it
  selector:
    matchLabels:
      app.kubernetes.io/component: server
  template:
    metadata:
      labels:
        app.kubernetes.io/component: server
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7780"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # a Service named npcd would give variables that begin with NPCD_
      terminationGracePeriodSeconds: 45 # the drain, and then the last checkpoint
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: npcd
          image: npcd
          imagePullPolicy: IfNotPresent
          env:
            - {name: NPCD_STATE_DIR, value: /var/lib/npcd/state}
            - {name: NPCD_DRAIN_TIME, value: 30s}
            - {name: NPCD_LOG_FORMAT, value: json}
            - {name: NPCD_TOKEN_SECRET_FILE, value: /etc/npcd/secrets/token-secret}
            - {name: NPCD_SERVER_KEY_FILE, value: /etc/npcd/secrets/server-key}
            - {name: NPCD_ADMIN_TOKEN_FILE, value: /etc/npcd/secrets/admin-token}
          ports:
            - {name: game, protocol: UDP, containerPort: 7777}
            - {name: admin, protocol: TCP, containerPort: 7780}
          # Both routes give 503 while the level loads, and a large one that is not baked takes minutes.
          startupProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 450
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 5
            timeoutSeconds: 5
          # Enough for 100,000 NPCs and 200 players. npcd takes a thread for each core of the limit.
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /var/lib/npcd}
            - {name: secrets, mountPath: /etc/npcd/secrets, readOnly: true}
      volumes:
        - name: secrets
          secret: {secretName: npcd, defaultMode: 0440}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
