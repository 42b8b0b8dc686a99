description: nginx's error log
format:
  logType: CUSTOM
  logEntryStartRegex: '^\d{4}/\d\d/\d\d '
  fullLogEntryRegex: '^(?<timestamp>\d{4}/\d\d/\d\d \d\d:\d\d:\d\d) \[(?<level>debug|info|notice|warn|error|crit|alert|emerg)\] (?<pid>\d+)#(?<tid>\d+): (?:\*(?<connection>\d+) )?(?<message>.*)$'
  extract:
    message:
      - ', client: (?<ip>[^,\s]+), server: (?<server>[^,\s]*)'
      - ', request: "(?<method>[A-Z]+) (?<path>[^\s"]+)'
      - ', upstream: "(?<upstream>[^"]*)"'
      - ', host: "(?<host>[^"]*)"'
      - '\((?<errno>\d+): '
recognize: { field: pid, exists: true }
failure:
  all:
    - { minLevel: ERROR }
    # nginx logs each request for a missing file or a folder as an error. Those are a client's 404 and 403.
    - not:
        { field: message, matches: '^(?:open\(\) "[^"]*" failed \(2: |"[^"]*" is not found \(2: |directory index of )' }
samples:
  - lines: |
      2026/03/01 10:00:00 [notice] 21139#21139: start worker processes
      2026/03/01 10:00:01 [error] 21151#21151: *8 connect() failed (111: Connection refused) while connecting to upstream, client: 192.0.2.1, server: shop.example, request: "GET /pay HTTP/1.1", upstream: "http://127.0.0.1:3000/pay", host: "shop.example"
      2026/03/01 10:00:02 [warn] 21151#21151: *9 an upstream response is buffered to a temporary file
      2026/03/01 10:00:03 [notice] 21139#21139: signal 15 (SIGTERM) received from 20868, exiting
      2026/03/01 10:00:04 [error] 21151#21151: *7 open() "/srv/www/favicon.ico" failed (2: No such file or directory), client: 192.0.2.1, server: , request: "GET /favicon.ico HTTP/1.1", host: "shop.example"
    entries:
      - { timestamp: "2026-03-01T10:00:00.000Z", level: INFO, message: start worker processes }
      - { level: ERROR, ip: 192.0.2.1, path: /pay, upstream: "http://127.0.0.1:3000/pay", errno: 111, failure: true }
      - { level: WARN, connection: 9 }
      - { level: INFO }
      - { level: ERROR, errno: 2 }
