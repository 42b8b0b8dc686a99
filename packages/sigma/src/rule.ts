// What every kind of Sigma document has: its names, and what its notifications show.
import { printable } from '@logbuddy/base';
import { type ImportedAlert, type RuleDocument, RuleFault, type RuleOrigin } from '@logbuddy/rule-files';
import { SIGMA_LEVELS, type SigmaSettings } from './settings.ts';
import { optionalTextAt, textAt, textsAt } from './yaml.ts';

type Level = (typeof SIGMA_LEVELS)[number];

const SEVERITIES: Record<Level, string> = {
  informational: 'info',
  low: 'info',
  medium: 'warning',
  high: 'error',
  critical: 'critical',
};
const MAX_TITLE_LENGTH = 256;

export interface Heading {
  origin: RuleOrigin;
  title: string;
  id: string | undefined;
  /** What other documents may call it: its id and its name. */
  names: string[];
  level: Level;
  author: string | undefined;
  tags: string[];
}

/** A rule's text as one line that no template reads. */
const plain = (text: string) => printable(text.trim().replace(/\s+/g, ' ')).replace(/\{(?=[{%])/g, '{ ');

export function originOf({ file, line, value }: RuleDocument): RuleOrigin {
  const name = [value.title, value.name, value.id].find((one) => typeof one === 'string');
  return { file, line, ...(name && { rule: plain(name.slice(0, MAX_TITLE_LENGTH)) }) };
}

export function headingOf(document: RuleDocument): Heading {
  const { value } = document;
  const [id, name, author] = ['id', 'name', 'author'].map(
    (key) => (key === 'author' ? textsAt(value, key).join(', ') : optionalTextAt(value, key)) || undefined,
  );
  const written = optionalTextAt(value, 'level')?.toLowerCase() ?? 'medium';
  const level = SIGMA_LEVELS.find((one) => one === written);
  if (!level) throw new RuleFault(`its level, "${written}", is none of ${SIGMA_LEVELS.join(', ')}`);
  if (value.status === 'unsupported') throw new RuleFault('its status is "unsupported"');
  return {
    origin: originOf(document),
    // A rule that only a correlation uses often has a name and no title.
    title: plain((optionalTextAt(value, 'title') || name || textAt(value, 'title')).slice(0, MAX_TITLE_LENGTH)),
    id,
    names: [id, name].filter((one) => one !== undefined),
    level,
    author: author && plain(author),
    tags: textsAt(value, 'tags'),
  };
}

/** Whether `minLevel` and `exclude` let a rule send notifications. */
export function isWanted(
  { title, names, level, tags }: Heading,
  { minLevel = 'informational', exclude }: SigmaSettings,
): boolean {
  const isExcluded = [title, ...names, ...tags].some((name) => exclude.includes(name));
  return !isExcluded && SIGMA_LEVELS.indexOf(level) >= SIGMA_LEVELS.indexOf(minLevel);
}

export function keyOf({ title, names }: Heading): string {
  return `sigma:${printable(names[0] ?? title)}`;
}

/** `own` holds the alert's keys that say when it fires. */
export function alertOf(
  heading: Heading,
  key: string,
  own: { requiredRules: object[] } & Record<string, unknown>,
): ImportedAlert {
  const { origin, title, id, level, author, tags } = heading;
  // Messages cut a long list of labels, and the author must never be cut.
  const labels = {
    ...(author && { author }),
    ...(id && { sigma_id: plain(id) }),
    ...(tags.length > 0 && { tags: plain(tags.join(', ')) }),
  };
  return { ...origin, key, alert: { alertName: title, severity: SEVERITIES[level], labels, ...own } };
}
