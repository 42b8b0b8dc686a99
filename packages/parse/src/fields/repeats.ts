/** rsyslog's summary of repeats, at the start of a message: after RFC 5424's header, after the first `: `, or alone. */
const SUMMARY =
  /^(?:<\d+>1 (?:\S+ ){5}(?:-|\[.{0,1000}?\]) |(?:[^:]|:(?! )){0,300}: )? ?message repeated ([1-9]\d{0,8}) times: \[/;

/** How many messages a record stands for, where it is rsyslog's `message repeated N times: [ … ]`. */
export function repeatsIn(text: string): string | undefined {
  // The closing bracket spares nearly every record the regex.
  return text.charCodeAt(text.length - 1) === 0x5d ? SUMMARY.exec(text)?.[1] : undefined;
}
