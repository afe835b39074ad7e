# allocation.yaml is not here: start-match sends it for each match.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - fleet.yaml
  - autoscaler.yaml
images:
  # Name the image that you pushed.
  - name: pawl
    newName: registry.example.com/pawl
    newTag: 0.1.0
