# Kubernetes: crashes, and errors never seen before, in the logs of every pod on a node.
dataSources:
  kubernetes:
    path: ${POD_LOGS:-/var/log/pods/*/*/*.log}
    logFormat:
      envelope: cri # docker, where the node runs Docker
      logType: [JSON, CUSTOM, TEXT] # each line is read by the first that fits
      fullLogEntryRegex: '^(?<level>I|W|E|F)\d{4} [\d:.]+ +\d+ (?<logger>[^\s\]]+)\] (?<message>.*)$' # klog
      joinTraces: true # a trace stays with the entry that logged it, and one with no such entry is FATAL
      aliases: { timestamp: [] } # take the runtime's time, which is right whatever a pod's time zone
      extract:
        # Python names the exception last, and the others first.
        message: ['^Traceback [^]*\n(?<cause>[^\n]+)$', '^(?<cause>[^\n]+)']

rules:
  k8s-panic:
    check: { level: FATAL }
  k8s-error:
    check: { level: ERROR }

alerts:
  k8s-panic:
    source: kubernetes
    requiredRules: [k8s-panic]
    groupBy: [_namespace, _container] # not the pod: a crash loop over twenty replicas is one alert
    cooldownMillis: 10m
    severity: critical
    summary: "{{group._namespace}}/{{fields._pod}} crashed: {{fields.cause}}"
  k8s-new-error:
    source: kubernetes
    type: new_value
    requiredRules: [k8s-error]
    field: _shape # the message with its numbers, ids and addresses masked
    groupBy: [_namespace, _container]
    learnMillis: 1h
    timeWindowMillis: 30d
    severity: warning
    summary: "new error in {{group._namespace}}/{{group._container}}: {{fields.cause}}"
