import { cut, formatDuration, printable } from '@logbuddy/base';
import type { Severity } from '@logbuddy/protocol';
import type { Message } from './message.ts';

/** A message as a person reads it, in plain text. Each destination escapes it and fits it to its own limits. */
export interface Card {
  tone: Severity | 'resolved';
  /** Made of names from the config alone. */
  title: string;
  summary: string;
  overview?: string;
  /** `name: value` lines, which may hold log text. */
  facts: string[];
  /** `name: value` lines from the config, so that an address in one may become a link. */
  labels: string[];
  /** The top groups of a digest or a report. */
  table: string[];
  /** Log lines, oldest first. */
  lines: string[];
  /** The lines around them, each source's under a line that names it. */
  context: string[];
  /** Names the authors of the rules behind it, as the licence of Sigma's rules requires of every message about a match. */
  credit?: string;
  /** Pages of the console. */
  links: { label: string; url: string }[];
}

const LONGEST_CREDIT = 500;

export const COLORS: Record<Card['tone'], string> = {
  critical: '#a30200',
  error: '#d9480f',
  warning: '#daa038',
  info: '#1c7ed6',
  resolved: '#2eb886',
};

/** A message's labels and annotations: those that are the config's own text, and those that may hold log text. */
export function textsOf(message: Message): Record<'configured' | 'filled', [name: string, text: string][]> {
  const texts: ReturnType<typeof textsOf> = { configured: [], filled: [] };
  for (const key of ['labels', 'annotations'] as const) {
    for (const pair of Object.entries(message[key] ?? {}))
      texts[message.filled?.includes(`${key}.${pair[0]}`) ? 'filled' : 'configured'].push(pair);
  }
  return texts;
}

export function cardOf(message: Message): Card {
  const { status, severity, digest, rows = [] } = message;
  const state = status === 'firing' ? severity : status;
  const { configured, filled } = textsOf(message);
  const { author, ...labels } = Object.fromEntries(configured);
  const authors = [...new Set([author, ...(digest?.groups ?? []).map((group) => group.author)])].filter(Boolean);
  const links = { Acknowledge: status === 'firing' && message.incidentUrl, 'Open in LogBuddy': message.url };
  const facts = {
    Escalated: message.escalated && `not acknowledged within ${formatDuration(message.escalated.afterMillis)}`,
    Source: message.dataSource,
    Time: digest && digest.from !== digest.to ? `${digest.from} to ${digest.to}` : message.timestamp,
    Group: pairs(message.group, '=').join(' ') || undefined,
    Value: message.value,
    Previous: message.previous,
    Total: message.total,
    'Held back by the cooldown': message.suppressed || undefined,
  };
  const groups = (digest?.groups ?? []).map(({ alertName, group, count }) =>
    [`${count} × ${alertName}`, ...pairs(group, '=')].join(' '),
  );
  const table = rows.map(({ group, count, ...columns }) =>
    [`${count} ×`, ...pairs(group, '='), ...pairs(columns, '=')].join(' '),
  );
  return {
    tone: status === 'resolved' ? status : severity,
    title: printable(`[${state.toUpperCase()}] ${message.alertName}`),
    summary: printable(message.summary) || printable(message.alertName),
    overview: message.aiOverview && `AI overview: ${multiline(message.aiOverview)}`,
    facts: [
      ...pairs(facts, ': '),
      ...filled.map(([name, text]) => printable(`${name}: ${text.trim().replace(/\s+/g, ' ')}`)),
    ],
    labels: pairs(labels, ': '),
    table: digest && digest.reason !== 'repeats' && !(digest.reason === 'group' && digest.count === 1) ? groups : table,
    lines: message.data.flatMap(({ logs }) => logs.map(multiline)).filter(Boolean),
    context: (message.context ?? []).flatMap(({ source, logs }) =>
      logs.length > 0 ? [printable(`Context from ${source}:`), ...logs.map(multiline)] : [],
    ),
    credit: authors.length > 0 ? cut(printable(`Rule by ${authors.join('; ')}`), LONGEST_CREDIT) : undefined,
    links: Object.entries(links).flatMap(([label, url]) => (url ? { label, url: new URL(url).href } : [])),
  };
}

function pairs(values: Record<string, unknown>, separator: string): string[] {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => printable(`${name}${separator}${value}`));
}

function multiline(text: string): string {
  return text.split(/\r?\n/).map(printable).join('\n');
}

const LEAST_PER_LINE = 160;
const ROOM_FOR_NOTE = 24;

/** `lines` as one text of at most `max` units. Long lines are cut first. Then lines are dropped, apart from the end to `keep`. */
export function fit(lines: string[], max: number, keep: 'first' | 'last' = 'first'): string {
  const ordered = keep === 'first' ? lines : lines.toReversed();
  let room = max - ROOM_FOR_NOTE;
  let count = 0;
  for (const line of ordered) {
    const least = Math.min(line.length, LEAST_PER_LINE) + 1;
    if (least > room && count > 0) break;
    room -= least;
    count++;
  }
  const kept = ordered.slice(0, count);
  room = max - ROOM_FOR_NOTE - count;
  // Shortest first, so that what a short line leaves unused goes to the long ones.
  [...kept.keys()]
    .sort((a, b) => kept[a]!.length - kept[b]!.length)
    .forEach((index, rank) => {
      kept[index] = cut(kept[index]!, Math.floor(room / (count - rank)));
      room -= kept[index].length;
    });
  if (count < lines.length) kept.push(`… and ${lines.length - count} more`);
  return (keep === 'first' ? kept : kept.reverse()).join('\n');
}

/**
 * The parts of `card` that may hold log text, as paragraphs of at most `max` units in all, for a service that takes one text.
 * The log lines get whatever room the other parts leave.
 */
export function paragraphsOf(card: Card, max: number): string[] {
  const share = (percent: number) => Math.floor((max * percent) / 100);
  const before = [
    fit([card.summary, ...card.facts], share(22)),
    cut(card.overview ?? '', share(15)),
    fit(card.table, share(15)),
  ];
  const context = fit(card.context, share(20));
  const room = max - before.join('').length - context.length;
  return [...before, fit(card.lines, room, 'last'), context].filter(Boolean);
}

/** The credit and the links, a line for each. */
export function footerOf(card: Card, link = (label: string, url: string) => `${label}: ${url}`): string[] {
  return [card.credit ?? [], ...card.links.map(({ label, url }) => link(label, url))].flat();
}

/** Chat and mail programs make a link of any address that they see, even in plain text. */
export function defang(text: string): string {
  return text.replace(/:(?=\/\/)|(?<=\bmailto):|(?<=\bwww)\./gi, '[$&]');
}

/** `card` with `clean` applied to every part that can hold log text. */
export function cleaned(card: Card, clean: (text: string) => string): Card {
  return {
    ...card,
    summary: clean(card.summary),
    overview: card.overview && clean(card.overview),
    facts: card.facts.map(clean),
    table: card.table.map(clean),
    lines: card.lines.map(clean),
    context: card.context.map(clean),
    credit: card.credit && clean(card.credit),
  };
}
