source: cloudtrail
tests:
  - name: a person as root pages, and a service as root does not
    lines: |
      {"Records":[{"eventTime":"2026-03-01T10:00:00Z","eventName":"CreateKey","recipientAccountId":"111122223333","userIdentity":{"type":"Root","invokedBy":"AWS Internal"}},{"eventTime":"2026-03-01T10:00:01Z","eventName":"CreateAccessKey","recipientAccountId":"111122223333","sourceIPAddress":"192.0.2.1","userIdentity":{"type":"Root"}}]}
    expect:
      - { alertName: aws-root-used, summary: the root user of 111122223333 called CreateAccessKey from 192.0.2.1 }

  - name: only a change to a trail that succeeds pages
    lines: |
      {"Records":[{"eventTime":"2026-03-01T10:00:00Z","eventSource":"cloudtrail.amazonaws.com","eventName":"DeleteTrail","errorCode":"AccessDenied"},{"eventTime":"2026-03-01T10:00:01Z","eventSource":"cloudtrail.amazonaws.com","eventName":"StopLogging","userIdentity":{"userName":"ann"},"requestParameters":{"name":"main"}}]}
    expect:
      - { alertName: aws-trail-changed, summary: ann called StopLogging on main }

  - name: a login without MFA, but not one through single sign-on
    lines: |
      {"eventTime":"2026-03-01T10:00:00Z","eventName":"ConsoleLogin","userIdentity":{"type":"AssumedRole","arn":"sso"},"responseElements":{"ConsoleLogin":"Success"},"additionalEventData":{"MFAUsed":"No"}}
      {"eventTime":"2026-03-01T10:00:01Z","eventName":"ConsoleLogin","userIdentity":{"type":"IAMUser","userName":"ann"},"responseElements":{"ConsoleLogin":"Success"},"additionalEventData":{"MFAUsed":"No"}}
    expect:
      - { alertName: aws-login-without-mfa, group: { user: ann } }

  - name: denied calls count for each caller, in whatever order a file lists them
    lines: |
      {"eventTime":"2026-03-01T10:03:00Z","eventName":"ListUsers","errorCode":"AccessDenied","userIdentity":{"userName":"ann"}}
      {"eventTime":"2026-03-01T10:00:00Z","eventName":"ListRoles","errorCode":"AccessDenied","userIdentity":{"userName":"ann"}}
      {"eventTime":"2026-03-01T10:00:01Z","eventName":"ListRoles","errorCode":"AccessDenied","userIdentity":{"userName":"bob"}}
      {"eventTime":"2026-03-01T10:01:00Z","eventName":"ListKeys","errorCode":"AccessDeniedException","userIdentity":{"userName":"ann"}}
      {"eventTime":"2026-03-01T10:01:30Z","eventName":"RunInstances","errorCode":"Client.UnauthorizedOperation","userIdentity":{"userName":"ann"}}
      {"eventTime":"2026-03-01T10:02:00Z","eventName":"ListBuckets","errorCode":"AccessDenied","userIdentity":{"userName":"ann"}}
    expect:
      - { alertName: aws-denied-burst, group: { user: ann } }
