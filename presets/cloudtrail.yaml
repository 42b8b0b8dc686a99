description: AWS CloudTrail's files, or its events one to a line
format:
  logType: JSON
  split: Records
  defaultFields: { timestamp: eventTime, message: eventName, logger: eventSource, source: recipientAccountId }
  aliases:
    ip: sourceIPAddress
    user: [userIdentity.arn, userIdentity.userName, userIdentity.invokedBy, userIdentity.principalId]
  levelRules:
    # A failed console login has a message and no code.
    - { level: ERROR, when: { any: [{ field: errorCode, exists: true }, { field: errorMessage, exists: true }] } }
    - { level: INFO, when: { field: eventName, exists: true } }
recognize:
  all:
    [
      { field: eventTime, exists: true },
      { field: eventName, exists: true },
      { field: eventSource, endsWith: .amazonaws.com },
    ]
failure:
  all:
    - { minLevel: ERROR }
    # Tools cause these all day as they probe and retry.
    - not: { field: errorCode, contains: [NotFound, NoSuch, Throttl, RequestLimitExceeded, DryRunOperation] }
groupBy: [eventName, errorCode]
samples:
  - lines: |
      {"Records":[{"eventVersion":"1.09","userIdentity":{"type":"IAMUser","arn":"arn:aws:iam::111122223333:user/ann"},"eventTime":"2026-03-01T10:00:00Z","eventSource":"s3.amazonaws.com","eventName":"ListBuckets","sourceIPAddress":"192.0.2.1","recipientAccountId":"111122223333"},{"eventTime":"2026-03-01T10:00:01Z","eventSource":"iam.amazonaws.com","eventName":"CreateUser","errorCode":"AccessDenied","errorMessage":"not authorized"},{"eventTime":"2026-03-01T10:00:02Z","eventName":"DescribeInstances"}]}
    entries:
      - {
          timestamp: "2026-03-01T10:00:00.000Z",
          level: INFO,
          message: ListBuckets,
          ip: 192.0.2.1,
          userIdentity.type: IAMUser,
        }
      - { level: ERROR, logger: iam.amazonaws.com, failure: true }
      - { level: INFO }
  - lines: |
      {"eventTime":"2026-03-01T10:00:03Z","eventSource":"s3.amazonaws.com","eventName":"GetBucketPolicy","errorCode":"NoSuchBucketPolicy"}
      {"eventTime":"2026-03-01T10:00:04Z","eventSource":"s3.amazonaws.com","eventName":"GetBucketAcl"}
      {"eventTime":"2026-03-01T10:00:04Z","eventSource":"s3.amazonaws.com","eventName":"GetBucketCors"}
      {"eventTime":"2026-03-01T10:00:05Z","eventName":"ConsoleLogin","errorMessage":"Failed authentication","userIdentity":{"userName":"ann"}}
    entries:
      - { level: ERROR }
      - { level: INFO }
      - { level: INFO }
      - { level: ERROR, user: ann, failure: true }
