description: The access log of AWS's Application and Classic Load Balancers
format:
  logType: CUSTOM
  fullLogEntryRegex: '^(?:(?<type>[a-z2]{2,5}) )?(?<timestamp>\d{4}-\d\d-\d\dT\S+) (?<source>\S+) (?<ip>\S{1,47}):(?<port>\d+) (?:-|(?<target>\S+)) (?<request_processing_time>-?[\d.]+) (?<target_processing_time>-?[\d.]+) (?<response_processing_time>-?[\d.]*\d) (?:-|(?<status>(?<level>0|1|2|3|4|5)\d\d)) (?:-|(?<target_status_code>\d+)) (?<received_bytes>\d+) (?<sent_bytes>\d+) "(?<message>[^"]*)"(?<rest>.*)$'
  levels: { 0: WARN, 1: INFO, 2: INFO, 3: INFO, 4: WARN, 5: ERROR }
  aliases:
    elb: [source]
    elb_status_code: [status]
  extract:
    message: '^(?<method>[A-Z]+) (?<url>(?:\w+://[^/\s]*)?(?<path>/\S*)?)'
    rest: '^ "(?<userAgent>(?:[^"\\]|\\.)*)" (?:-|(?<ssl_cipher>\S+)) (?:-|(?<ssl_protocol>\S+))(?: (?:-|(?<target_group_arn>\S+)) "(?:-|(?<trace_id>[^"]*))"(?: "(?:-|(?<domain_name>[^"]*))" "[^"]*" \S+ \S+ "(?:-|(?<actions_executed>[^"]*))" "[^"]*" "(?:-|(?<error_reason>[^"]*))")?)?(?: |$)'
recognize: { field: sent_bytes, exists: true }
failure: { minLevel: ERROR }
groupBy: [source, status]
samples:
  - lines: |
      https 2026-03-01T10:00:00.186641Z app/shop/0123456789abcdef 192.0.2.1:2817 10.0.0.1:80 0.001 0.048 0.000 200 200 34 366 "GET https://shop.example:443/cart HTTP/1.1" "curl/8.5.0" ECDHE-RSA-AES128-GCM-SHA256 TLSv1.2 arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/0123456789abcdef "Root=1-69a40e20-0123456789abcdef01234567" "shop.example" "-" 1 2026-03-01T10:00:00.137000Z "forward" "-" "-" "10.0.0.1:80" "200" "-" "-" TID_0123
      http 2026-03-01T10:00:01.000000Z app/shop/0123456789abcdef 192.0.2.1:2818 - -1 -1 -1 503 - 34 366 "POST http://shop.example:80/pay HTTP/1.1" "curl/8.5.0" - - - "-" "-" "-" 0 2026-03-01T10:00:01.000000Z "forward" "-" "-" "-" "-" "-" "-"
      2026-03-01T10:00:02.000000Z shop 192.0.2.1:2819 10.0.0.1:80 0.000073 0.001048 0.000057 404 404 0 29 "GET http://shop.example:80/missing HTTP/1.1" "curl/8.5.0" - -
    entries:
      - {
          timestamp: "2026-03-01T10:00:00.186Z",
          level: INFO,
          ip: 192.0.2.1,
          path: /cart,
          target_processing_time: "0.048",
          domain_name: shop.example,
        }
      - { level: ERROR, status: 503, elb_status_code: 503, method: POST, userAgent: curl/8.5.0, failure: true }
      - { level: WARN, elb: shop, target: "10.0.0.1:80" }
