source: sshd
tests:
  - name: guessing, and then a login
    lines: |
      2026-03-01T10:00:00+00:00 web-1 sshd[812]: Failed password for root from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:00:01+00:00 web-1 sshd[812]: Failed password for root from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:00:02+00:00 web-1 sshd[812]: Failed password for root from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:00:03+00:00 web-1 sshd[812]: Failed password for root from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:00:04+00:00 web-1 sshd[812]: Failed password for invalid user admin from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:03:00+00:00 web-1 sshd[812]: Accepted password for deploy from 198.51.100.4 port 52120 ssh2
      2026-03-01T10:04:00+00:00 web-1 sshd[812]: Accepted password for deploy from 203.0.113.9 port 52120 ssh2
    expect:
      - alertName: ssh-brute-force
        summary: 5 failed SSH logins within 1m from 203.0.113.9, last as admin on web-1
      - alertName: ssh-brute-force-succeeded
        timestamp: 2026-03-01T10:04:00Z
        summary: deploy logged in to web-1 from 203.0.113.9 after 5 or more failures

  - name: a mistyped password is no attack
    lines: |
      2026-03-01T10:00:00+00:00 web-1 sshd[812]: Failed password for deploy from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:00:05+00:00 web-1 sshd[812]: Failed password for deploy from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:00:10+00:00 web-1 sshd[812]: Accepted password for deploy from 203.0.113.9 port 52120 ssh2
    expect: []

  - name: a login before the guessing is no break-in, and a user name cannot frame another address
    lines: |
      2026-03-01T10:00:00+00:00 web-1 sshd[812]: Accepted password for deploy from 203.0.113.9 port 52120 ssh2
      2026-03-01T10:00:10+00:00 web-1 sshd-session[812]: Failed password for invalid user x from 10.0.0.1 port 22 ssh2 from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:00:11+00:00 web-1 sshd-session[812]: Failed password for invalid user x from 10.0.0.1 port 22 ssh2 from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:00:12+00:00 web-1 sshd-session[812]: Failed password for invalid user x from 10.0.0.1 port 22 ssh2 from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:00:13+00:00 web-1 sshd-session[812]: Failed password for invalid user x from 10.0.0.1 port 22 ssh2 from 203.0.113.9 port 52114 ssh2
      2026-03-01T10:00:14+00:00 web-1 sshd-session[812]: Failed password for invalid user x from 10.0.0.1 port 22 ssh2 from 203.0.113.9 port 52114 ssh2
    expect:
      - { alertName: ssh-brute-force, group: { ip: 203.0.113.9 } }
