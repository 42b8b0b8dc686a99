description: Windows events as JSON, from evtx_dump or Winlogbeat, or with flat keys
format:
  logType: JSON
  # An event's fields have their Windows names, such as Image and TargetUserName, whichever tool wrote the JSON.
  fieldsUnder:
    - Event.EventData
    - Event.UserData.*
    - Event.System
    - winlog.event_data
    - winlog.user_data
  aliases:
    timestamp:
      - Event.System.TimeCreated.#attributes.SystemTime
      - Event.System.TimeCreated_attributes.SystemTime
      - "@timestamp"
      - TimeCreated
      - SystemTime
      - UtcTime
      - EventTime
      - timestamp
      - time
    level: [Event.System.Level, log.level, Level, Severity, level]
    message:
      [
        message,
        Message,
        Event.RenderingInfo.Message,
        Event.System.Provider.#attributes.Name,
        winlog.provider_name,
        Provider_Name,
      ]
    source: [Event.System.Computer, winlog.computer_name, Computer, Hostname]
    logger: [Event.System.Channel, winlog.channel, Channel]
    EventID: [Event.System.EventID.#text, Event.System.EventID, winlog.event_id, EventID]
    Channel: [Event.System.Channel, winlog.channel, Channel]
    Computer: [Event.System.Computer, winlog.computer_name, Computer, Hostname]
    # A value of WMI's events, and not the element of that name in every event's header.
    Provider:
      - Event.EventData.Provider
      - Event.UserData.*.Provider
      - winlog.event_data.Provider
      - winlog.user_data.Provider
      - Provider
    Provider_Name:
      - Event.System.Provider.#attributes.Name
      - Event.System.Provider_attributes.Name
      - winlog.provider_name
      - Provider_Name
      - ProviderName
    Message: [Message, Event.EventData.Message, winlog.event_data.Message, Event.RenderingInfo.Message, message]
    Data: [Event.EventData.Data.#text, Event.EventData.Data, Data, winlog.event_data.Data, winlog.event_data.param1]
    # Defender writes these names with a blank in them, and detection rules without.
    Feature_Name:
      - Feature_Name
      - Event.EventData.Feature_Name
      - winlog.event_data.Feature_Name
      - Event.EventData.Feature Name
      - winlog.event_data.Feature Name
    NewValue:
      [
        NewValue,
        Event.EventData.NewValue,
        winlog.event_data.NewValue,
        Event.EventData.New Value,
        winlog.event_data.New Value,
      ]
    OldValue:
      [
        OldValue,
        Event.EventData.OldValue,
        winlog.event_data.OldValue,
        Event.EventData.Old Value,
        winlog.event_data.Old Value,
      ]
    ProcessName:
      - ProcessName
      - Event.EventData.ProcessName
      - Event.UserData.*.ProcessName
      - winlog.event_data.ProcessName
      - Event.EventData.Process Name
      - winlog.event_data.Process Name
    SourceName:
      [
        Event.EventData.Source Name,
        winlog.event_data.Source Name,
        Event.EventData.SourceName,
        winlog.event_data.SourceName,
        SourceName,
      ]
    ThreatName:
      - ThreatName
      - Event.EventData.ThreatName
      - winlog.event_data.ThreatName
      - Event.EventData.Threat Name
      - winlog.event_data.Threat Name
  levels: { 0: INFO, 1: FATAL, 2: ERROR, 3: WARN, 4: INFO, 5: TRACE }
recognize:
  all: [{ field: EventID, exists: true }, { field: Channel, exists: true }]
failure: { minLevel: ERROR }
groupBy: [Provider_Name, EventID]
samples:
  - lines: |
      {"Event":{"System":{"Provider":{"#attributes":{"Name":"Microsoft-Windows-Sysmon"}},"EventID":1,"Level":4,"TimeCreated":{"#attributes":{"SystemTime":"2026-03-01T10:00:00.649150Z"}},"Channel":"Microsoft-Windows-Sysmon/Operational","Computer":"ws1"},"EventData":{"Image":"C:\\Windows\\System32\\cmd.exe"}}}
      {"Event":{"System":{"Provider":{"#attributes":{"Name":"Service Control Manager"}},"EventID":{"#attributes":{"Qualifiers":49152},"#text":7034},"Level":2,"TimeCreated":{"#attributes":{"SystemTime":"2026-03-01T10:00:01Z"}},"Channel":"System","Computer":"ws1"},"EventData":{"param1":"Spooler"}}}
      {"Event":{"System":{"EventID":1102,"Level":4,"TimeCreated":{"#attributes":{"SystemTime":"2026-03-01T10:00:02Z"}},"Channel":"Security"},"UserData":{"LogFileCleared":{"SubjectUserName":"ann"}}}}
    entries:
      - {
          timestamp: "2026-03-01T10:00:00.649Z",
          level: INFO,
          source: ws1,
          EventID: 1,
          Image: 'C:\Windows\System32\cmd.exe',
        }
      - { level: ERROR, EventID: 7034, Provider_Name: Service Control Manager, param1: Spooler, failure: true }
      - { EventID: 1102, Channel: Security, SubjectUserName: ann }
  - lines: |
      {"@timestamp":"2026-03-01T10:00:00.000Z","log":{"level":"information"},"message":"An account failed to log on.","winlog":{"event_id":"4625","channel":"Security","computer_name":"ws1","provider_name":"Microsoft-Windows-Security-Auditing","event_data":{"TargetUserName":"ann","ThreatName":"t","Data":"d"}}}
    entries:
      - {
          timestamp: "2026-03-01T10:00:00.000Z",
          level: INFO,
          message: An account failed to log on.,
          EventID: 4625,
          TargetUserName: ann,
          ThreatName: t,
          Data: d,
        }
  - lines: |
      {"EventTime":"2026-03-01 10:00:00","Hostname":"ws1","EventID":7000,"Channel":"System","Severity":"ERROR","Message":"The service failed to start."}
    entries:
      - {
          timestamp: "2026-03-01T10:00:00.000Z",
          level: ERROR,
          Computer: ws1,
          message: The service failed to start.,
          failure: true,
        }
