import type { FieldReport } from '@logbuddy/parse';

export type { FieldReport };

/** The report with secrets masked in the log values that it quotes. */
export function maskFieldReport(report: FieldReport, mask: (text: string) => string): FieldReport {
  const unreadable = report.unreadable.map((one) => {
    // Many secrets are known only by their key.
    const key = `${one.field}=`;
    const masked = mask(key + one.value);
    return { ...one, value: masked.startsWith(key) ? masked.slice(key.length) : masked };
  });
  return { ...report, unreadable };
}
