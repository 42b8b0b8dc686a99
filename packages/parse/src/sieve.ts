import { type Check, compileMatcher, compileRegex, type Entry, type Regex } from '@logbuddy/checks';
import { EntryParser } from './entry-parser.ts';
import { compileFilter, type Filter } from './filter/filter.ts';
import { kindOf, type LogFormat } from './log-format.ts';

export interface SieveOptions {
  format: LogFormat;
  /** The fields of each entry's `values`. */
  fields: readonly string[];
  /** An entry is wanted if it matches one of these. */
  checks: readonly Check[];
  /** Parse every record with the general parser. The fast path is tested against this. */
  plain?: boolean;
}

export interface Tools {
  filter: Filter | undefined;
  parser: EntryParser;
}

const MAX_HEADERS = 256;

/** A plan compiled for a format, shared by all of a source's parts: a filter on raw text, a parser, and the checks. */
export class Sieve {
  readonly format: LogFormat;
  readonly wants: (entry: Entry) => boolean;
  readonly entryStart: Regex | undefined;
  #options: SieveOptions;
  #tools = new Map<string | undefined, Tools>();

  constructor(options: SieveOptions) {
    this.#options = options;
    this.format = options.format;
    const { logEntryStartRegex } = options.format;
    this.entryStart = logEntryStartRegex === undefined ? undefined : compileRegex(logEntryStartRegex);
    const matcher = compileMatcher(options.checks, options.fields);
    this.wants = (entry) => matcher(entry).length > 0;
  }

  /** For the records under one header. */
  toolsFor(header: string | undefined): Tools {
    let tools = this.#tools.get(header);
    if (!tools) {
      const { format: settings, fields, checks, plain } = this.#options;
      const format = kindOf(settings).create(settings, header);
      const parser = new EntryParser(settings, format, fields, plain);
      const { levels, extractors } = parser.getters;
      const filter = plain ? undefined : compileFilter(checks, { settings, syntax: format.syntax, levels, extractors });
      tools = { filter, parser };
      if (this.#tools.size >= MAX_HEADERS) this.#tools.clear();
      this.#tools.set(header, tools);
    }
    return tools;
  }
}
