import { type Digest, type DigestReason, fingerprint, type Message } from '@logbuddy/notify';
import { SEVERITIES } from '@logbuddy/protocol';
import { groupUrlOf } from '../intake/links.ts';
import { digestKeyOf } from './waiting.ts';

const TOP_GROUPS = 10;
const SAMPLES = 10;

/** Builds the one message that stands for many. A digest that has not been tried may be added to another. */
export class DigestBuilder {
  #reason: DigestReason;
  #groupKey: string | undefined;
  #first!: Message;
  #last!: Message;
  #totals = { count: 0, resolved: 0, suppressed: 0, severity: 0 };
  /** The earliest and the latest event time. Times in ISO 8601 compare as texts. */
  #from = '';
  #to = '';
  #groups = new Map<string, Digest['groups'][number]>();
  #samples: string[] = [];
  #manyKeys = false;
  #manyAlerts = false;
  /** The group values and labels that all the messages have. */
  #shared!: Pick<Message, 'group' | 'labels'>;

  /** With `groupKey`, the digest goes out under that key, whatever the keys of its messages. */
  constructor(reason: DigestReason, groupKey?: string) {
    this.#reason = reason;
    this.#groupKey = groupKey;
  }

  add(message: Message): void {
    const { digest, timestamp, alertName, group, labels, status } = message;
    const totals = this.#totals;
    this.#first ??= message;
    this.#last = message;
    if (this.#reason === 'group') {
      const shared = this.#shared ?? message;
      this.#shared = { group: commonTo(shared.group, group), labels: commonTo(shared.labels, labels) };
    }
    this.#manyKeys ||= message.key !== this.#first.key;
    totals.count += digest?.count ?? 1;
    totals.resolved += digest?.resolved ?? Number(status === 'resolved');
    totals.suppressed += message.suppressed;
    totals.severity = Math.max(totals.severity, SEVERITIES.indexOf(message.severity));
    const { from = timestamp, to = timestamp } = digest ?? {};
    if (!this.#from || from < this.#from) this.#from = from;
    if (to > this.#to) this.#to = to;
    for (const entry of digest?.groups ?? [{ alertName, group, count: 1, author: labels.author }]) {
      const name = JSON.stringify([entry.alertName, entry.group]);
      this.#groups.set(name, { ...entry, count: entry.count + (this.#groups.get(name)?.count ?? 0) });
      this.#manyAlerts ||= entry.alertName !== this.#first.alertName;
    }
    const logs = message.data.flatMap((item) => item.logs);
    this.#samples.push(...(digest ? logs : logs.slice(-1)));
    // The first and the last lines are kept, and those in the middle are dropped.
    this.#samples.splice(SAMPLES / 2, Math.max(0, this.#samples.length - SAMPLES));
  }

  build(): Message {
    const digest = this.#summarise();
    const key = this.#groupKey;
    if (key === undefined) return digest;
    const last = this.#last;
    if (this.#reason !== 'group') return { ...digest, key };
    const incidentUrl = groupUrlOf(last, key);
    if (this.#totals.count > 1) {
      const { status, escalated } = last;
      return { ...digest, ...this.#shared, key, status, escalated, incidentUrl };
    }
    const summary = last.status === 'resolved' ? `The whole group has resolved${LAST}${last.summary}` : last.summary;
    return { ...last, id: digest.id, key, summary, digest: digest.digest, incidentUrl };
  }

  #summarise(): Message {
    const reason = this.#reason;
    const last = this.#last;
    const { count, resolved, suppressed, severity } = this.#totals;
    const [from, to] = [this.#from, this.#to];
    const groups = [...this.#groups.values()].sort((a, b) => b.count - a.count).slice(0, TOP_GROUPS);
    const spans = this.#manyKeys || reason === 'backfill';
    const headlineEnd = last.digest ? last.summary.indexOf(LAST) : -1;
    const newest = headlineEnd < 0 ? last.summary : last.summary.slice(headlineEnd + LAST.length);
    const ending = resolved > 0 ? `, ${resolved} of them resolved` : '';
    return {
      ...(spans ? {} : { value: last.value, previous: last.previous }),
      id: fingerprint(JSON.stringify([reason, this.#first.id, last.id, count])),
      key: spans ? digestKeyOf(last.dataSource, reason === 'backfill' ? null : last.alertName) : last.key,
      status: spans && last.status === 'resolved' && resolved < count ? 'firing' : last.status,
      type: last.type,
      alertName: this.#manyAlerts ? 'several alerts' : last.alertName,
      dataSource: last.dataSource,
      severity: SEVERITIES[severity]!,
      summary: `${HEADLINES[reason](`${count} notification${count === 1 ? '' : 's'}`)}${ending}${LAST}${newest}`,
      labels: this.#manyAlerts ? {} : last.labels,
      ...(last.filled && !this.#manyAlerts && { filled: last.filled }),
      ...(last.annotations && !this.#manyAlerts && { annotations: last.annotations }),
      group: spans ? {} : last.group,
      timestamp: to,
      suppressed,
      data: [{ ruleName: last.data[0]?.ruleName ?? last.alertName, timestamp: to, count, logs: this.#samples }],
      digest: { reason, count, resolved, from, to, groups },
      ...(reason === 'backfill' && { backfill: true }),
      url: last.url,
      incident: last.incident,
      incidentUrl: last.incidentUrl,
    };
  }
}

function commonTo(some: Record<string, string>, others: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(some).filter(([name, value]) => others[name] === value));
}

/** Comes between a digest's headline and the summary of its last notification. */
const LAST = '. The last: ';
const HEADLINES: Record<DigestReason, (amount: string) => string> = {
  storm: (amount) => `A storm of ${amount}`,
  repeats: (amount) => `${amount} since the message before`,
  group: (amount) => `A group of ${amount}`,
  backfill: (amount) => `Backfill: ${amount} from old lines`,
};
