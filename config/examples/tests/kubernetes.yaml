source: kubernetes
tests:
  - name: a crash loop is one alert
    fields: { _namespace: shop, _pod: cart-7d9f, _container: cart }
    lines: |
      2026-03-01T10:00:00.000000000Z stdout F {"level":"info","msg":"no need to panic: all is well"}
      2026-03-01T10:00:05.000000000Z stderr F panic: runtime error: index out of range [3] with length 3
      2026-03-01T10:00:05.000100000Z stderr F goroutine 1 [running]:
      2026-03-01T10:00:35.000000000Z stderr F panic: runtime error: index out of range [3] with length 3
    expect:
      - alertName: k8s-panic
        timestamp: 2026-03-01T10:00:05Z
        summary: "shop/cart-7d9f crashed: panic: runtime error: index out of range [3] with length 3"

  - name: only an error of a new shape is news
    fields: { _namespace: shop, _pod: cart-7d9f, _container: cart }
    lines: |
      2026-03-01T10:00:00.000000000Z stdout F {"level":"error","msg":"order 17 timed out after 3000 ms"}
      2026-03-01T12:00:00.000000000Z stdout F {"level":"error","msg":"order 942 timed out after 3012 ms"}
      2026-03-01T12:01:00.000000000Z stdout F {"level":"error","msg":"no route to 10.2.0.14"}
      2026-03-01T12:02:00.000000000Z stdout F {"level":"error","msg":"no route to 10.2.0.15"}
    expect:
      - { alertName: k8s-new-error, summary: "new error in shop/cart: no route to 10.2.0.14" }

  - name: a handled exception is no crash, and an uncaught one is
    fields: { _namespace: shop, _pod: pay-5c4b, _container: pay }
    lines: |
      2026-03-01T10:00:00.000000000Z stderr F 2026-03-01 11:00:00,000 ERROR [shop] request failed
      2026-03-01T10:00:00.000100000Z stderr F Traceback (most recent call last):
      2026-03-01T10:00:00.000200000Z stderr F   File "/srv/app.py", line 13, in do_GET
      2026-03-01T10:00:00.000300000Z stderr F KeyError: 'card'
      2026-03-01T10:00:01.000000000Z stderr F 2026-03-01 11:00:01,000 INFO [shop] served
      2026-03-01T10:00:09.000000000Z stderr F Traceback (most recent call last):
      2026-03-01T10:00:09.000100000Z stderr F   File "/srv/app.py", line 30, in <module>
      2026-03-01T10:00:09.000200000Z stderr F MemoryError: no room
    expect:
      - {
          alertName: k8s-panic,
          timestamp: 2026-03-01T10:00:09Z,
          summary: "shop/pay-5c4b crashed: MemoryError: no room",
        }

  - name: Kubernetes' own components have levels too
    fields: { _namespace: kube-system, _pod: kube-proxy-x1, _container: kube-proxy }
    lines: |
      2026-03-01T10:00:00.000000000Z stderr F I0301 10:00:00.000000       1 server.go:72] starting
      2026-03-01T12:00:00.000000000Z stderr F E0301 12:00:00.000000       1 proxier.go:1511] cannot save rules
    expect:
      - { alertName: k8s-new-error, summary: "new error in kube-system/kube-proxy: cannot save rules" }
