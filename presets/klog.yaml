description: klog, which Kubernetes' own components write
format:
  logType: CUSTOM
  joinTraces: true
  logEntryStartRegex: '^[IWEF]\d{4} '
  fullLogEntryRegex: '^(?<level>I|W|E|F)(?<timestamp>\d{4} [\d:.]{8,18}) +(?<pid>\w+) (?<logger>[^\s\]]+)\] ?(?<message>.*)$'
  defaultFields: { timestampFormat: "MMdd HH:mm:ss[.S]" }
  extract:
    message:
      # Structured messages are quoted, with pairs after them.
      - '^"(?<message>(?:[^"\\]|\\.)*)"(?: \w+=|$)'
      - ' err="(?<err>(?:[^"\\]|\\.)*)"'
      - ' pod="(?<pod>[^"]*)"'
recognize: { field: logger, exists: true }
failure: { minLevel: ERROR }
samples:
  - lines: |
      I0301 10:00:00.123456       1 server.go:467] "Kubelet version" kubeletVersion="v1.31.0"
      E0301 10:00:01.000000       1 pod_workers.go:1301] "Error syncing pod, skipping" err="CrashLoopBackOff" pod="shop/cart-7d9f"
      W0301 10:00:02.000000       1 reflector.go:561] watch ended with: too old resource version
    entries:
      - { timestamp: "2026-03-01T10:00:00.123Z", level: INFO, logger: "server.go:467", message: Kubelet version }
      - { level: ERROR, err: CrashLoopBackOff, pod: shop/cart-7d9f, failure: true }
      - { level: WARN, message: "watch ended with: too old resource version" }
