# One world that outlasts its pod. It needs the Secret `npcd`; docs/kubernetes.md says how to make that.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: npcd
      app.kubernetes.io/instance: world
resources:
  - statefulset.yaml
  - services.yaml
