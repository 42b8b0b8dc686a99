# Two of each service, on your own PostgreSQL and Kafka: see docs/cluster.md. Name your image and edit config/, then:
#
#   kubectl create secret generic logbuddy --from-literal=token=… --from-literal=store=postgres://… --from-literal=webhook=https://…
#   kubectl apply -k deploy/kubernetes/cluster
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [rules.yaml, ingest.yaml, control-panel.yaml]
images:
  - { name: logbuddy, newName: logbuddy, newTag: 0.1.0 }
# Its name follows its content, so a changed config rolls the pods.
configMapGenerator:
  - name: logbuddy-config
    files: [config/app.conf, config/ds.conf, config/rule.conf]
