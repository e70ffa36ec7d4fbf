apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: npcd-worlds
spec:
  # The autoscaler sets replicas. A number here would undo that at each apply.
  scheduling: Packed
  template:
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, protocol: UDP, containerPort: 7777}
      # npcd pings every 2 s, also while it loads, and stops when its ticks do.
      health: {initialDelaySeconds: 10, periodSeconds: 5, failureThreshold: 3}
      counters:
        players: {count: 0, capacity: 200} # as NPCD_MAX_PLAYERS, since the autoscaler divides by it
      template:
        metadata:
          labels:
            app.kubernetes.io/name: npcd
            app.kubernetes.io/instance: worlds
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7780"
        spec:
          enableServiceLinks: false # a Service named npcd would give variables that begin with NPCD_
          terminationGracePeriodSeconds: 45 # the drain, and goodbyes
          securityContext:
            runAsNonRoot: true
            fsGroup: 65532
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: npcd
              image: npcd
              imagePullPolicy: IfNotPresent
              env:
                - {name: NPCD_MAX_PLAYERS, value: "200"}
                - name: NPCD_AUDIENCE # the GameServer's name, so that a token opens one world only
                  valueFrom:
                    fieldRef: {fieldPath: metadata.name}
                - {name: NPCD_IDLE_TIME, value: 5min}
                - {name: NPCD_DRAIN_TIME, value: 30s}
                - {name: NPCD_SERVER_KEY_FILE, value: /etc/npcd/secrets/server-key}
                - {name: NPCD_LOG_FORMAT, value: json}
                - {name: NPCD_TOKEN_SECRET_FILE, value: /etc/npcd/secrets/token-secret}
                - {name: NPCD_ADMIN_TOKEN_FILE, value: /etc/npcd/secrets/admin-token}
              ports:
                - {name: admin, protocol: TCP, containerPort: 7780}
              # Enough for 100,000 NPCs and 200 players. npcd takes a thread for each core of the limit.
              resources:
                requests: {cpu: "2", memory: 1Gi}
                limits: {cpu: "2", memory: 1Gi}
              securityContext:
                runAsUser: 65532
                runAsGroup: 65532
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: scratch, mountPath: /var/lib/npcd}
                - {name: secrets, mountPath: /etc/npcd/secrets, readOnly: true}
          volumes:
            - name: scratch
              emptyDir: {sizeLimit: 1Gi} # for the flight recorder
            - name: secrets
              secret: {secretName: npcd, defaultMode: 0440}
