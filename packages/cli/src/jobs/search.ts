import { Heap, UserError } from '@logbuddy/base';
import { type Check, compileQuery, compileWildcard, QueryError } from '@logbuddy/checks';
import type { Config, SourceConfig } from '@logbuddy/config';
import { firstSeen, type Hit, type Query, searchOf } from '@logbuddy/jobs/search';
import { capabilitiesOf } from '@logbuddy/sources';
import { chooseSource, type GlobalOptions, readingConfigOf } from '../config.ts';
import { Reading } from '../read/reading.ts';
import { counted, print, tell } from '../terminal/output.ts';

type Options = GlobalOptions & Omit<Query, 'query'> & { source?: string[]; query?: string; withSource?: boolean };

function checkOf(query: string | undefined): Check | undefined {
  try {
    return query === undefined ? undefined : compileQuery(query);
  } catch (error) {
    throw error instanceof QueryError ? new UserError(`--query: ${error.message}`) : error;
  }
}

/** A wildcard passes over the sources that only receive, which keep no lines to search. */
function sourcesOf(config: Config, patterns: string[] | undefined, files: string[]): SourceConfig[] {
  if (!patterns && (files.length > 0 || config.sources.size < 2)) return [chooseSource(config, undefined)];
  const chosen = (patterns ?? ['*']).flatMap((given) => {
    return (config.sources.has(given) ? [given] : given.split(',')).flatMap((pattern) => {
      if (config.sources.has(pattern) || !/[*?]/.test(pattern)) return chooseSource(config, pattern);
      const fits = compileWildcard(pattern);
      const found = [...config.sources.values()].filter(
        ({ name, pathInfo }) => fits(name) && capabilitiesOf(pathInfo.platform).rereadable,
      );
      if (found.length === 0) throw new UserError(`no source that keeps its lines has a name like "${pattern}"`);
      return found;
    });
  });
  const sources = [...new Set(chosen)];
  if (files.length > 0 && sources.length > 1) throw new UserError('files are read in one format: give one --source');
  return sources;
}

/** Merges lists that come in batches, oldest first. Each keeps its own order, and among equal times the first list wins. */
async function* byTime(streams: AsyncIterator<Hit[]>[]): AsyncGenerator<Hit[]> {
  type Cursor = { place: number; hits: Hit[]; at: number };
  const timeOf = ({ hits, at }: Cursor) => hits[at]!.time;
  const heap = new Heap<Cursor>((a, b) => (timeOf(a) === timeOf(b) ? a.place < b.place : timeOf(a) < timeOf(b)));
  async function refill(place: number): Promise<void> {
    let next = await streams[place]!.next();
    while (!next.done && next.value.length === 0) next = await streams[place]!.next();
    if (!next.done) heap.push({ place, hits: next.value, at: 0 });
  }
  try {
    for (const place of streams.keys()) await refill(place);
    let merged: Hit[] = [];
    for (let cursor = heap.pop(); cursor; cursor = heap.pop()) {
      merged.push(cursor.hits[cursor.at++]!);
      if (cursor.at < cursor.hits.length) {
        heap.push(cursor);
        continue;
      }
      yield merged;
      merged = [];
      await refill(cursor.place);
    }
  } finally {
    await Promise.allSettled(streams.map((stream) => stream.return?.()));
  }
}

export async function search(options: Options, files: string[]): Promise<void> {
  const { from = -Infinity, to = Infinity, distinct, withSource } = options;
  if (from >= to) throw new UserError('--from must be before --to');
  const query = { ...options, query: checkOf(options.query) };
  const sources = sourcesOf(readingConfigOf(options), options.source, files);
  const searches = sources.map((source) => {
    const { job, narrow, hits } = searchOf(source, query, Date.now());
    const reading = new Reading(job, false, { narrow, oneOfSeveral: sources.length > 1 ? source.name : undefined });
    async function* stream() {
      for await (const { entries } of reading.epochs(files)) {
        const found = hits(entries);
        yield withSource ? found.map(({ time, text }) => ({ time, text: `${source.name}: ${text}` })) : found;
      }
    }
    return { name: source.name, reading, stream: stream() };
  });
  const unseen = firstSeen();
  let total = 0;
  for await (const hits of searches.length > 1 ? byTime(searches.map(({ stream }) => stream)) : searches[0]!.stream) {
    let lines = hits.map(({ text }) => text);
    if (distinct !== undefined) lines = unseen(lines);
    else if (lines.some((text) => text.includes('\n'))) lines = lines.join('\n').split('\n');
    total += lines.length;
    await print(lines);
  }
  const found = `${counted(total, distinct === undefined ? 'line' : 'value')} found`;
  if (searches.length === 1) return searches[0]!.reading.finish(found);
  for (const { name, reading } of searches)
    tell(`${name}: ${counted(reading.counts.read, 'record')}`, ...reading.troubles);
  tell(found);
}
