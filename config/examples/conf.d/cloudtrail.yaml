# AWS CloudTrail: use of the root account, a trail that is stopped, logins without MFA, and bursts of denied calls.
#
# It reads the trail's .json.gz files from a local copy of its bucket, such as "aws s3 sync" keeps.
dataSources:
  cloudtrail:
    path: ${CLOUDTRAIL_LOGS:-/var/log/cloudtrail/**/CloudTrail/**/*.json.gz}
    maxOutOfOrderMillis: 15m # each region delivers its own files, some minutes after the calls
    logFormat: { preset: cloudtrail }

rules:
  aws-root-used:
    check:
      all:
        - { field: userIdentity.type, equals: Root }
        - { field: userIdentity.invokedBy, exists: false } # AWS's own services also act as root
        - not: { field: eventType, equals: AwsServiceEvent }
  aws-trail-changed:
    check:
      all:
        - { field: eventSource, equals: cloudtrail.amazonaws.com }
        - { field: eventName, in: [StopLogging, DeleteTrail, UpdateTrail, PutEventSelectors] }
        - { field: errorCode, exists: false }
  aws-login-without-mfa:
    check:
      all:
        - { field: eventName, equals: ConsoleLogin }
        - { field: userIdentity.type, equals: IAMUser } # with single sign-on, the identity provider asks for MFA
        - { field: responseElements.ConsoleLogin, equals: Success }
        - { field: additionalEventData.MFAUsed, equals: "No" }
  aws-denied:
    check: { field: errorCode, contains: [AccessDenied, UnauthorizedOperation] }

alerts:
  aws-root-used:
    source: cloudtrail
    requiredRules: [aws-root-used]
    groupBy: [source]
    cooldownMillis: 1h
    severity: critical
    summary: "the root user of {{group.source}} called {{fields.eventName}} from {{fields.ip}}"
  aws-trail-changed:
    source: cloudtrail
    requiredRules: [aws-trail-changed]
    severity: critical
    summary: "{{fields.user}} called {{fields.eventName}} on {{fields.requestParameters.name}}"
  aws-login-without-mfa:
    source: cloudtrail
    requiredRules: [aws-login-without-mfa]
    groupBy: [user]
    cooldownMillis: 1d
    severity: warning
    summary: "{{group.user}} logged in without MFA from {{fields.ip}}"
  aws-denied-burst:
    source: cloudtrail
    requiredRules: [{ rule: aws-denied, count: 5 }]
    groupBy: [user]
    timeWindowMillis: 5m
    cooldownMillis: 1h
    severity: warning
    summary: "5 calls by {{group.user}} were denied within 5m, last {{fields.eventName}}"
