# A world of its own, which only the cluster can reach, and a Job of bots that play on it. It can stand beside a real one.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -load-test
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: npcd
      app.kubernetes.io/instance: load-test
resources:
  - ../world
  - job.yaml
patches:
  - path: server-patch.yaml
