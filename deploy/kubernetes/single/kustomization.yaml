# All three services in one pod, with the store on its volume: see docs/operations.md. Name your image and edit config/, then:
#
#   kubectl create secret generic logbuddy --from-literal=token=… --from-literal=ingest-token=… --from-literal=webhook=https://…
#   kubectl apply -k deploy/kubernetes/single
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [logbuddy.yaml]
images:
  - { name: logbuddy, newName: logbuddy, newTag: 0.1.0 }
# With one name for every version, a wrong config is refused by a reload and does not take the only pod down.
generatorOptions: { disableNameSuffixHash: true }
configMapGenerator:
  - name: logbuddy-config
    files: [config/app.conf, config/ds.conf, config/rule.conf]
