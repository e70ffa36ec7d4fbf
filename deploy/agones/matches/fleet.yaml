apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: npcd-matches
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
        players: {count: 0, capacity: 1024} # npcd sets both, the second to the world's max_players
      template:
        metadata:
          labels:
            app.kubernetes.io/name: npcd
            app.kubernetes.io/instance: matches
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7780"
        spec:
          enableServiceLinks: false # a Service named npcd would give variables that begin with NPCD_
          terminationGracePeriodSeconds: 135 # the drain, and then the result and the recording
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
                - {name: NPCD_MATCH, value: "true"}
                - {name: NPCD_MATCH_DIR, value: /var/lib/npcd/matches}
                - {name: NPCD_THREADS, value: "1"}
                - {name: NPCD_FLIGHT_TIME, value: "0"} # the recording has all that it would
                - {name: NPCD_DRAIN_TIME, value: 2min}
                - {name: NPCD_LOG_FORMAT, value: json}
                - {name: NPCD_TOKEN_SECRET_FILE, value: /etc/npcd/secrets/token-secret}
                - {name: NPCD_ADMIN_TOKEN_FILE, value: /etc/npcd/secrets/admin-token}
              ports:
                - {name: admin, protocol: TCP, containerPort: 7780}
              # For about 100 NPCs and 8 players. The limit is a whole core so that no tick is throttled.
              resources:
                requests: {cpu: 50m, memory: 64Mi}
                limits: {cpu: "1", memory: 256Mi}
              securityContext:
                runAsUser: 65532
                runAsGroup: 65532
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: results, mountPath: /var/lib/npcd}
                - {name: secrets, mountPath: /etc/npcd/secrets, readOnly: true}
          volumes:
            - name: results
              persistentVolumeClaim: {claimName: npcd-matches}
            - name: secrets
              secret: {secretName: npcd, defaultMode: 0440}
