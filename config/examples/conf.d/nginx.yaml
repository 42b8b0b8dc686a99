# nginx: a rising share of 5xx, slow routes, and no traffic at all.
#
# Slow routes need the request time after the combined format, as `$request_time` or `rt=$request_time`:
#   log_format timed '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent '
#                    '"$http_referer" "$http_user_agent" rt=$request_time';
dataSources:
  nginx:
    path: ${NGINX_ACCESS_LOG:-/var/log/nginx/access.log}
    maxOutOfOrderMillis: 10s # workers with buffered logs write out of order
    logFormat:
      logType: ACCESS
      extract:
        rest: '(?:^|\s)(?:rt=|request_time=)?(?<seconds>\d+\.\d{3})(?:\s|$)'
        # Up to three leading parts that are words, so that ids make no routes: /api/v1/orders/17?x=1 is /api/v1/orders.
        path: '^(?<route>(?:/(?:v\d+|[A-Za-z_.-]+)){1,3}|/)(?:[/?]|$)'

rules:
  nginx-5xx:
    check: { field: status, gte: 500 }
  nginx-timed:
    check: { field: seconds, exists: true }

alerts:
  nginx-5xx-ratio:
    source: nginx
    type: metric
    metric: { fn: ratio, of: nginx-5xx, gt: 0.05, minCount: 10 }
    timeWindowMillis: 5m
    everyMillis: 10s
    forMillis: 1m
    keepFiringMillis: 2m
    severity: critical
  nginx-slow-route:
    source: nginx
    type: metric
    requiredRules: [nginx-timed]
    groupBy: [route]
    metric: { fn: p95, field: seconds, gt: 2, minCount: 5 }
    timeWindowMillis: 5m
    everyMillis: 30s
    forMillis: 2m
    severity: warning
  nginx-no-traffic:
    source: nginx
    type: absence
    timeWindowMillis: 15m
    severity: warning
