description: PostgreSQL's csvlog
format:
  logType: TABLE
  delimiter: ","
  columns:
    [
      log_time,
      user_name,
      database_name,
      process_id,
      connection_from,
      session_id,
      session_line_num,
      command_tag,
      session_start_time,
      virtual_transaction_id,
      transaction_id,
      error_severity,
      sql_state_code,
      message,
      detail,
      hint,
      internal_query,
      internal_query_pos,
      context,
      query,
      query_pos,
      location,
      application_name,
      backend_type,
      leader_pid,
      query_id,
    ]
  defaultFields: { timestamp: log_time, level: error_severity }
  aliases: { user: user_name, database: database_name, pid: process_id, state_code: sql_state_code, statement: query }
  levels: { LOG: INFO }
  levelRules:
    # PostgreSQL gives these the severity LOG.
    - { level: FATAL, when: { field: message, matches: '^[^:\n]{1,80}\) was terminated by ' } }
    - { level: ERROR, when: { field: message, startsWith: archive command failed } }
  extract:
    message: '^duration: (?<duration>[\d.]+) ms'
recognize:
  all: [{ field: sql_state_code, matches: '^[\dA-Z]{5}$' }, { field: session_id, matches: '^[\da-f]+\.[\da-f]+$' }]
failure: { minLevel: ERROR }
samples:
  - lines: |
      2026-03-01 10:00:00.007 UTC,,,21733,,69a40e20.54e5,4,,2026-03-01 10:00:00 UTC,,0,LOG,00000,"database system is ready to accept connections",,,,,,,,,"","postmaster",,0
      2026-03-01 10:00:01.127 UTC,"ann","shop",21746,"192.0.2.1:33246",69a40e21.54f2,1,"INSERT",2026-03-01 10:00:01 UTC,3/4,726,ERROR,23505,"duplicate key value violates unique constraint ""t_pkey""","Key (id)=(1) already exists.",,,,,"insert into t
       values (1)",,,"psql","client backend",,0
    entries:
      - { timestamp: "2026-03-01T10:00:00.007Z", level: INFO, message: database system is ready to accept connections }
      - {
          level: ERROR,
          user: ann,
          database: shop,
          state_code: 23505,
          statement: "insert into t\n values (1)",
          failure: true,
        }
