source: haproxy
tests:
  - name: a backend with no server pages at once
    lines: |
      2026-03-01T10:00:00Z lb1 haproxy[7]: Server app/s1 is DOWN, reason: Layer4 connection problem, check duration: 0ms.
      2026-03-01T10:00:00Z lb1 haproxy[7]: backend app has no server available!
    expect:
      - { alertName: haproxy-no-server, severity: critical, summary: "lb1: the backend app has no server left" }

  - name: a server that comes back soon is no alert, and one that stays down is
    lines: |
      2026-03-01T10:00:00Z lb1 haproxy[7]: Server app/s1 is DOWN, reason: Layer4 connection problem, check duration: 0ms.
      2026-03-01T10:00:01Z lb1 haproxy[7]: Server app/s2 is DOWN, reason: Layer4 connection problem, check duration: 0ms.
      2026-03-01T10:00:30Z lb1 haproxy[7]: Server app/s1 is UP, reason: Layer4 check passed, check duration: 0ms.
    wait: 5m
    expect:
      - { alertName: haproxy-server-down, timestamp: 2026-03-01T10:02:01Z, group: { server: s2 } }

  - name: a lasting share of 5xx fires for its backend alone
    lines: |
      2026-03-01T10:00:00Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:00.000] web app/s1 0/0/1/2/3 503 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
      2026-03-01T10:00:01Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:01.000] web app/s1 0/0/1/2/3 503 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
      2026-03-01T10:00:02Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:02.000] web app/s1 0/0/1/2/3 200 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
      2026-03-01T10:00:03Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:03.000] web app/s1 0/0/1/2/3 200 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
      2026-03-01T10:00:04Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:04.000] web app/s1 0/0/1/2/3 200 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
      2026-03-01T10:00:05Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:05.000] web app/s1 0/0/1/2/3 200 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
      2026-03-01T10:00:06Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:06.000] web app/s1 0/0/1/2/3 200 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
      2026-03-01T10:00:07Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:07.000] web app/s1 0/0/1/2/3 200 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
      2026-03-01T10:00:08Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:08.000] web app/s1 0/0/1/2/3 200 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
      2026-03-01T10:00:09Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:09.000] web app/s1 0/0/1/2/3 200 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
      2026-03-01T10:00:10Z lb1 haproxy[7]: 192.0.2.1:40000 [01/Mar/2026:10:00:10.000] web admin/s1 0/0/1/2/3 500 182 - - ---- 1/1/0/0/0 0/0 "GET / HTTP/1.1"
    wait: 2m
    expect:
      - { alertName: haproxy-5xx-ratio, group: { backend: app }, value: 0.2 }
