source: nginx
tests:
  - name: two errors in ten requests fire, and resolve once they leave the window
    lines: |
      203.0.113.7 - - [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=0.012
      203.0.113.7 - - [01/Mar/2026:10:00:01 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=0.012
      203.0.113.7 - - [01/Mar/2026:10:00:02 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=0.012
      203.0.113.7 - - [01/Mar/2026:10:00:03 +0000] "GET /checkout HTTP/1.1" 502 512 "-" "curl/8.5.0" rt=0.012
      203.0.113.7 - - [01/Mar/2026:10:00:04 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=0.012
      203.0.113.7 - - [01/Mar/2026:10:00:05 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=0.012
      203.0.113.7 - - [01/Mar/2026:10:00:06 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=0.012
      203.0.113.7 - - [01/Mar/2026:10:00:07 +0000] "GET /checkout HTTP/1.1" 502 512 "-" "curl/8.5.0" rt=0.012
      203.0.113.7 - - [01/Mar/2026:10:00:08 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=0.012
      203.0.113.7 - - [01/Mar/2026:10:00:09 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=0.012
    wait: 10m
    expect:
      - alertName: nginx-5xx-ratio
        timestamp: 2026-03-01T10:01:10Z
        summary: share of nginx-5xx in entries over 5m is 20%, above 5% for 1m
      - { alertName: nginx-5xx-ratio, status: resolved, timestamp: 2026-03-01T10:07:10Z }

  - name: one error on a quiet site is no outage
    lines: |
      203.0.113.7 - - [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 500 512 "-" "curl/8.5.0" rt=0.012
      203.0.113.7 - - [01/Mar/2026:10:00:20 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=0.012
    wait: 10m
    expect: []

  - name: a slow route is named without its ids
    lines: |
      203.0.113.7 - - [01/Mar/2026:10:00:00 +0000] "GET /api/v1/orders/17?full=1 HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=3.000
      203.0.113.7 - - [01/Mar/2026:10:00:01 +0000] "GET /api/v1/orders/18?full=1 HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=3.100
      203.0.113.7 - - [01/Mar/2026:10:00:02 +0000] "GET /api/v1/orders/19?full=1 HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=3.200
      203.0.113.7 - - [01/Mar/2026:10:00:03 +0000] "GET /api/v1/orders/20?full=1 HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=3.300
      203.0.113.7 - - [01/Mar/2026:10:00:04 +0000] "GET /api/v1/orders/21?full=1 HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=3.400
      203.0.113.7 - - [01/Mar/2026:10:00:06 +0000] "GET /api/v1/export HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=9.000
    wait: 3m
    expect:
      - alertName: nginx-slow-route
        group: { route: /api/v1/orders }
        summary: p95 of seconds in nginx-timed over 5m is 3.4, above 2 for 2m (route=/api/v1/orders)

  - name: traffic stops
    lines: |
      203.0.113.7 - - [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8.5.0" rt=0.012
    wait: 20m
    expect:
      - { alertName: nginx-no-traffic, timestamp: 2026-03-01T10:15:00Z }
