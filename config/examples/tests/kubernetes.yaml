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
