description: Apache httpd's error log, in the default layouts of 2.4 and 2.2
format:
  logType: CUSTOM
  logEntryStartRegex: '^\[[A-Z][a-z]{2} [A-Z][a-z]{2} '
  fullLogEntryRegex: '^\[(?<timestamp>[^\]]{20,40})\] \[(?:(?<logger>[\w.-]*):)?(?<level>trace1|trace2|trace3|trace4|trace5|trace6|trace7|trace8|debug|info|notice|warn|error|crit|alert|emerg)\](?: \[pid (?<pid>\d+)(?::tid (?<tid>\d+))?\])?(?: \[(?:client|remote) (?<client>[^\]]+)\])? ?(?<message>.*)$'
  levels:
    {
      trace1: TRACE,
      trace2: TRACE,
      trace3: TRACE,
      trace4: TRACE,
      trace5: TRACE,
      trace6: TRACE,
      trace7: TRACE,
      trace8: TRACE,
    }
  extract:
    plainText: '\[client (?:(?<ip>[\d.]+)\]|(?<address>[\da-fA-F.:]+):(?<port>\d+)\])'
    address: "(?<ip>.+)"
    message: '\b(?<code>AH\d{5}): '
  levelRules:
    # httpd logs the crash of a child as a notice.
    - { level: FATAL, when: { field: message, matches: '(?i)child pid \d+ exit signal ' } }
recognize: { field: level, exists: true }
failure:
  all:
    - { minLevel: ERROR }
    # httpd logs these as errors. They are a client's 404 and 403.
    - not:
        field: message
        contains: [File does not exist, Directory index forbidden, Cannot serve directory, client denied by server]
samples:
  - lines: |
      [Sun Mar 01 10:00:00.118691 2026] [mpm_event:notice] [pid 21251:tid 21251] AH00489: Apache/2.4.62 (Debian) configured -- resuming normal operations
      [Sun Mar 01 10:00:01.560627 2026] [proxy_http:error] [pid 21254:tid 21285] [client 192.0.2.1:57694] AH01114: HTTP: failed to make connection to backend: 127.0.0.1
      [Sun Mar 01 10:00:02 2026] [warn] [client 192.0.2.2] mod_fcgid: read data timeout in 40 seconds
      [Sun Mar 01 10:00:03.443205 2026] [core:notice] [pid 21251:tid 21251] AH00052: child pid 21254 exit signal Segmentation fault (11)
    entries:
      - { timestamp: "2026-03-01T10:00:00.118Z", level: INFO, logger: mpm_event, pid: 21251 }
      - { level: ERROR, ip: 192.0.2.1, code: AH01114, failure: true }
      - {
          timestamp: "2026-03-01T10:00:02.000Z",
          level: WARN,
          ip: 192.0.2.2,
          message: "mod_fcgid: read data timeout in 40 seconds",
        }
      - { level: FATAL, code: AH00052, failure: true }
