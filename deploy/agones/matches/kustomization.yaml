# Warm servers that each play one match. It needs Agones and the Secret `npcd`; see docs/kubernetes.md.
# allocation.yaml is not among these, as it is a request: create it once for each match.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - volume.yaml
  - fleet.yaml
  - autoscaler.yaml
