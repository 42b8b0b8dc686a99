# HAProxy: a backend with no server, a server that stays down, and a rising share of 5xx. It needs "option httplog".
dataSources:
  haproxy:
    path: ${HAPROXY_LOG:-/var/log/haproxy.log}
    logFormat:
      preset: haproxy
      timeZone: ${HAPROXY_LOG_TIME_ZONE:-UTC} # for classic syslog times, which have no offset

rules:
  haproxy-no-server:
    check: { field: message, endsWith: "has no server available!" }
  haproxy-server-down:
    check: { field: message, matches: '^(?:Backup )?Server \S+ is DOWN' }
  haproxy-server-back:
    check: { field: message, matches: '^(?:Backup )?Server \S+ is (?:UP|going DOWN for maintenance)' }
  haproxy-answered:
    check: { field: status, exists: true }
  haproxy-5xx:
    check: { field: statusClass, equals: 5 }

alerts:
  haproxy-no-server:
    source: haproxy
    requiredRules: [haproxy-no-server]
    groupBy: [source, backend]
    cooldownMillis: 5m
    severity: critical
    summary: "{{group.source}}: the backend {{group.backend}} has no server left"
  haproxy-server-down:
    source: haproxy
    type: follow_up
    requiredRules: [haproxy-server-down, haproxy-server-back]
    groupBy: [source, backend, server]
    timeWindowMillis: 2m # long enough for a restart
    severity: warning
    summary: "{{group.source}}: {{group.backend}}/{{group.server}} has been down for 2m"
  haproxy-5xx-ratio:
    source: haproxy
    type: metric
    requiredRules: [haproxy-answered]
    groupBy: [backend]
    metric: { fn: ratio, of: haproxy-5xx, gt: 0.05, minCount: 10 }
    timeWindowMillis: 5m
    everyMillis: 10s
    forMillis: 1m
    keepFiringMillis: 2m
    severity: critical
