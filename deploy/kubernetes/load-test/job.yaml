apiVersion: batch/v1
kind: Job
metadata:
  name: npcd-bots
spec:
  # Bots use one thread, so for more of them raise both of these.
  completions: 2
  parallelism: 2
  completionMode: Indexed
  activeDeadlineSeconds: 1800
  # A pod that finds the server not yet ready is tried again. Bots that fail are the result.
  backoffLimit: 12
  podFailurePolicy:
    rules:
      - action: FailJob
        onExitCodes: {containerName: bots, operator: NotIn, values: [0]}
  template:
    metadata:
      labels:
        app.kubernetes.io/component: bots
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: server-is-ready
          image: npcd
          imagePullPolicy: IfNotPresent
          args: [ctl, ready, "--admin=npcd-admin-load-test:7780"]
          resources:
            requests: {cpu: 100m, memory: 64Mi}
            limits: {memory: 64Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: bots
          image: npcd
          imagePullPolicy: IfNotPresent
          args:
            - bots
            - --connect=npcd-load-test:7777
            - --server-key=$(PUBLIC_KEY)
            - --seed=$(POD_INDEX)
            - --players=100
            - --ramp=30s
            - --seconds=300
            - --max-join=2s
            - --max-response=250ms
            - --max-gap=120ms
            - --progress=30s
            - --json
          env:
            - {name: NPCD_AUDIENCE, value: load-test}
            - {name: NPCD_TOKEN_SECRET_FILE, value: /etc/npcd/secrets/token-secret}
            - name: PUBLIC_KEY
              valueFrom:
                secretKeyRef: {name: npcd, key: public-key}
            - name: POD_INDEX
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          # With no limit on the processor, as bots that are throttled would blame the server.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /etc/npcd/secrets, readOnly: true}
      volumes:
        - name: secrets
          secret:
            secretName: npcd
            defaultMode: 0440
            items: [{key: token-secret, path: token-secret}]
