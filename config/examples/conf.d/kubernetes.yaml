# Kubernetes: panics, and errors never seen before, in the JSON logs of every pod on a node.
dataSources:
  kubernetes:
    path: ${POD_LOGS:-/var/log/pods/*/*/*.log}
    logFormat:
      logType: JSON # a line that is not JSON, such as a panic, is kept with its text as the message
      envelope: cri # docker, where the node runs Docker

rules:
  k8s-panic:
    check:
      any:
        - level: FATAL
        # Go, Rust, Python and the JVM.
        - field: message
          matches: "^(?:panic: |fatal error: |thread '[^']*'(?: \\(\\d+\\))? panicked at |Traceback \\(most recent call last\\):|Exception in thread \")"
  k8s-error:
    check: { level: ERROR }

alerts:
  k8s-panic:
    source: kubernetes
    requiredRules: [k8s-panic]
    groupBy: [_namespace, _container] # not the pod: a crash loop over twenty replicas is one alert
    cooldownMillis: 10m
    severity: critical
    summary: "{{group._namespace}}/{{fields._pod}} crashed: {{fields.message}}"
  k8s-new-error:
    source: kubernetes
    type: new_value
    requiredRules: [k8s-error]
    field: _shape # the message with its numbers, ids and addresses masked
    groupBy: [_namespace, _container]
    learnMillis: 1h
    timeWindowMillis: 30d
    severity: warning
    summary: "new error in {{group._namespace}}/{{group._container}}: {{fields.message}}"
