# Copies of an open world, as many as its players need. It needs Agones and the Secret `npcd`; see docs/kubernetes.md.
# allocation.yaml is not among these, as it is a request: create it once for each player or party.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - fleet.yaml
  - autoscaler.yaml
