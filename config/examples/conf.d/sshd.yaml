# sshd: password guessing, and a login from an address that was guessing.
dataSources:
  sshd:
    path: ${AUTH_LOG:-/var/log/auth.log} # /var/log/secure on Red Hat
    logFormat:
      logType: SYSLOG
      timeZone: ${AUTH_LOG_TIME_ZONE:-UTC} # for classic syslog times, which have no offset
      extract:
        # A client chooses its user name, and may put "from 10.0.0.1 port 22" in it. The last address is the real one.
        message:
          - '^Failed \S+ for (?:invalid user )?(?<user>.*) from (?<ip>\S+) port \d+ ssh2$'
          # rsyslog's summary of repeats counts once for each of them.
          - '^message repeated \d+ times: \[ Failed \S+ for (?:invalid user )?(?<user>.*) from (?<ip>\S+) port \d+ ssh2\]$'
          - '^Accepted \S+ for (?<user>\S+) from (?<ip>\S+) port \d+'

rules:
  ssh-failed-login:
    check:
      all:
        - { field: logger, startsWith: sshd } # sshd-session since OpenSSH 9.8
        - { field: message, contains: [Failed password for, Failed keyboard-interactive] }
        - { field: ip, exists: true }
    logTargetCount: 5
  ssh-login:
    check:
      all:
        - { field: logger, startsWith: sshd }
        - { field: message, startsWith: "Accepted " }

alerts:
  ssh-brute-force:
    source: sshd
    requiredRules: [ssh-failed-login]
    groupBy: [ip]
    timeWindowMillis: 1m
    cooldownMillis: 1h
    severity: warning
    summary: "5 failed SSH logins within 1m from {{group.ip}}, last as {{fields.user}} on {{fields.source}}"
  ssh-brute-force-succeeded:
    source: sshd
    requiredRules: [ssh-failed-login, ssh-login]
    ordered: true
    groupBy: [ip]
    timeWindowMillis: 30m
    severity: critical
    summary: "{{fields.user}} logged in to {{fields.source}} from {{group.ip}} after 5 or more failures"
