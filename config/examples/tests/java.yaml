source: java
tests:
  - name: one error with changing ids repeats, and the others do not add to it
    lines: |
      2026-03-01 10:00:00.120 ERROR [http-1] c.shop.Orders - cannot save order 17
      java.sql.SQLTransientConnectionException: pool is empty
          at com.shop.Orders.save(Orders.java:88)
      2026-03-01 10:00:01.400 ERROR [http-1] c.shop.Mail - cannot send mail
      2026-03-01 10:00:02.120 ERROR [http-2] c.shop.Orders - cannot save order 18
      java.sql.SQLTransientConnectionException: pool is empty
          at com.shop.Orders.save(Orders.java:88)
      2026-03-01 10:00:04.120 ERROR [http-3] c.shop.Orders - cannot save order 19
      java.sql.SQLTransientConnectionException: pool is empty
          at com.shop.Orders.save(Orders.java:88)
    expect:
      - { alertName: java-repeated-error, timestamp: 2026-03-01T10:00:04.120Z }

  - name: running out of memory, after the first hour
    fields: { _file: /var/log/app/shop.log }
    lines: |
      2026-03-01 10:00:00.000 INFO  [main] c.shop.App - Started App in 4.2 seconds
      2026-03-01 11:30:00.000 ERROR [http-1] c.shop.Export - export failed
      java.lang.OutOfMemoryError: Java heap space
          at com.shop.Export.run(Export.java:41)
    expect:
      - { alertName: java-out-of-memory, summary: "out of memory, in /var/log/app/shop.log" }
      - { alertName: java-new-exception, value: java.lang.OutOfMemoryError }

  - name: a restart loop
    lines: |
      2026-03-01 10:00:00.000 INFO  [main] c.shop.App - Started App in 4.2 seconds
      2026-03-01 10:02:00.000 INFO  [main] c.shop.App - Started App in 4.4 seconds
      2026-03-01 10:04:00.000 INFO  [main] c.shop.App - Started App in 4.1 seconds
    expect:
      - { alertName: java-restart-loop, timestamp: 2026-03-01T10:04:00Z }
