description: Zeek's logs, separated by tabs
format:
  logType: TABLE # the "#fields" line names the columns
  aliases:
    message: [msg, message, name, query, uri, service, conn_state, uid]
    ip: [id.orig_h, src]
  levels: { "Reporter::INFO": INFO, "Reporter::WARNING": WARN, "Reporter::ERROR": ERROR }
  levelRules:
    # A notice, or a 5xx in http.log. Only reporter.log has a level of its own.
    - { level: ERROR, when: { any: [{ field: note, exists: true }, { field: status_code, gte: 500 }] } }
    - { level: INFO, when: { all: [{ field: ts, exists: true }, { field: level, exists: false }] } }
recognize:
  all:
    - { field: ts, matches: '^\d+\.\d{6}$' }
    - { field: plainText, contains: "\t" }
failure: { minLevel: ERROR }
groupBy: [note, status_code]
samples:
  - lines: |
      #separator \x09
      #set_separator	,
      #unset_field	-
      #path	conn
      #fields	ts	uid	id.orig_h	id.orig_p	id.resp_h	id.resp_p	proto	service	duration	conn_state
      #types	time	string	addr	port	addr	port	enum	string	interval	string
      1772359200.123456	CAbc1	192.0.2.1	51234	192.0.2.9	443	tcp	ssl	0.5	SF
      1772359201.000000	CAbc2	192.0.2.1	51235	192.0.2.9	23	tcp	-	-	REJ
      #close	2026-03-01-11-00-00
    entries:
      - { timestamp: "2026-03-01T10:00:00.123Z", level: INFO, ip: 192.0.2.1, id.resp_p: 443, message: ssl }
      - { level: INFO, message: REJ }
  - lines: |
      #fields	ts	uid	id.orig_h	method	uri	status_code
      1772359200.000000	CAbc3	192.0.2.1	GET	/cart	200
      1772359201.000000	CAbc3	192.0.2.1	POST	/pay	502
      1772359202.000000	CAbc3	192.0.2.1	GET	/cart	304
    entries:
      - { level: INFO, message: /cart }
      - { level: ERROR, failure: true }
      - { level: INFO }
  - lines: |
      #fields	ts	uid	note	msg	src
      1772359202.000000	-	SSH::Password_Guessing	192.0.2.4 appears to be guessing SSH passwords	192.0.2.4
    entries:
      - { level: ERROR, ip: 192.0.2.4, note: "SSH::Password_Guessing", failure: true }
