import type { RowPlan } from '@logbuddy/base';
import { type Check, compileRegex, type Difference, type Entry, type Regex, sharedMatcher } from '@logbuddy/checks';
import { FieldSurvey } from './field-survey.ts';
import { ALL_FIELDS, EntryParser, MAPPED_FIELDS } from './fields/entry-parser.ts';
import { labelledAmong } from './fields/labels.ts';
import { inlineLevelRules } from './fields/level-rules.ts';
import { compileFilter, type Filter } from './filter/filter.ts';
import { withHidden } from './filter/hidden.ts';
import { compileLabelFilter } from './filter/labels.ts';
import { rowFormat } from './formats/rows.ts';
import { traceFormat } from './formats/trace.ts';
import type { Block, Skim, SourceFields } from './framing/block.ts';
import { createFormat, type LogFormat, logTypesOf } from './log-format.ts';
import { planRows } from './row-plan.ts';

export type { FieldReport } from './field-survey.ts';

export interface CompiledPlanOptions {
  format: LogFormat;
  /** The fields of each entry's `values`. */
  fields: readonly string[];
  /** An entry is wanted if it matches one of these. */
  checks: readonly Check[];
  /** Parse every record with the general parser. The fast path is tested against this. */
  plain?: boolean;
  /** No entry without a usable time of its own is wanted. */
  datedOnly?: boolean;
  /** Keep track of what the checks cannot see. */
  survey?: boolean;
  /** Further checks for the survey alone. */
  expected?: readonly Check[];
}

export interface Tools {
  filter: Filter | undefined;
  parser: EntryParser;
}

const MAX_HEADERS = 256;

/** Entries that a protocol has already taken apart name their own time, level and message. */
function asEntries(format: LogFormat): LogFormat {
  const own = { timestamp: 'timestamp', timestampFormat: undefined, level: 'level', message: 'message' };
  return { ...format, logType: 'JSON', ofBody: format, defaultFields: { ...format.defaultFields, ...own } };
}

/** A plan compiled for a format, shared by all of a source's parts: a filter on raw text, a parser, and the checks. */
export class CompiledPlan {
  readonly format: LogFormat;
  readonly wants: (entry: Entry, difference?: Difference) => boolean;
  readonly entryStart: Regex | undefined;
  readonly datedOnly: boolean;
  readonly survey: FieldSurvey | undefined;
  readonly skim: Skim = (bytes, text) => this.toolsFor({}).filter?.skim?.(bytes, text);
  #options: CompiledPlanOptions;
  #everyField: CompiledPlan | undefined;
  #tools = new Map<string | undefined, Tools>();

  constructor(options: CompiledPlanOptions) {
    // Filters work on raw text, which does not show a level that a level rule gives.
    const checks = options.checks.map((check) => inlineLevelRules(check, options.format.levelRules));
    this.#options = { ...options, checks };
    this.format = options.format;
    this.datedOnly = options.datedOnly ?? false;
    const { logEntryStartRegex } = options.format;
    this.entryStart = logEntryStartRegex === undefined ? undefined : compileRegex(logEntryStartRegex);
    const matcher = sharedMatcher(options.checks, options.fields);
    const pipelines = Object.keys(options.format.pipelines ?? {});
    const survey = options.survey
      ? new FieldSurvey(options.checks, options.expected ?? [], options.fields, pipelines)
      : undefined;
    this.survey = survey;
    this.wants = (entry, difference) => {
      survey?.note(entry);
      return matcher(entry, difference).length > 0;
    };
  }

  /** A plan for the same format whose entries have every field, from which the survey learns their names. */
  get everyField(): CompiledPlan {
    const fields = [ALL_FIELDS, ...MAPPED_FIELDS];
    this.#everyField ??= new CompiledPlan({ format: this.format, fields, checks: [], plain: true });
    return this.#everyField;
  }

  /** What the plan needs of a table with these columns. */
  planRows(columns: readonly string[], now: () => number = Date.now): RowPlan {
    const getters = () => this.toolsFor({ layout: JSON.stringify(columns) }).parser.getters;
    return planRows(this.#options, columns, getters, now);
  }

  /** For the records under one header, or of one layout. `source` are their chunk's fields, which may name labels. */
  toolsFor({ header, layout, level }: Pick<Block, 'header' | 'layout' | 'level'>, source: SourceFields = {}): Tools {
    const labelled = labelledAmong(this.#options.fields, source, this.format);
    const form = level || layout ? `\n${level ?? layout}` : header;
    const key = labelled ? JSON.stringify([form, labelled]) : form;
    let tools = this.#tools.get(key);
    if (!tools) {
      tools = level ? this.#traceTools(level, labelled) : this.#recordTools(header, layout, labelled);
      if (this.#tools.size >= MAX_HEADERS) this.#tools.clear();
      this.#tools.set(key, tools);
    }
    return tools;
  }

  #recordTools(header: string | undefined, layout: string | undefined, labelled: string[] | undefined): Tools {
    const { fields, checks, plain } = this.#options;
    const settings = layout === 'entries' ? asEntries(this.format) : { ...this.format, labelled };
    const isRows = layout !== undefined && layout !== 'entries';
    const format = isRows ? rowFormat(JSON.parse(layout)) : createFormat(settings, header);
    const parser = new EntryParser(settings, format, fields, plain);
    if (plain) return { filter: undefined, parser };
    const context = { fields: parser.getters.table, syntax: format.syntax };
    // Where the text alone decides, as for a Loki selector with a line filter, it rules out more than the labels do.
    const filter = compileFilter(checks, format, context) ?? (labelled && compileLabelFilter(checks, format, context));
    return { filter: withHidden(filter, format.syntax.hidden), parser };
  }

  /** A trace that is an entry of its own is in no format of the source's. Its text does not show its level, so the filter passes every such trace. */
  #traceTools(level: string, labelled: string[] | undefined): Tools {
    const defaultFields = { ...this.format.defaultFields, level: 'level', message: 'message' };
    const settings = { ...this.format, defaultFields, labelled: labelled?.filter((field) => field !== 'level') };
    const syslog = logTypesOf(settings).includes('SYSLOG')
      ? createFormat({ ...settings, logType: 'SYSLOG' }, undefined)
      : undefined;
    return {
      filter: undefined,
      parser: new EntryParser(settings, traceFormat(level, syslog), this.#options.fields, true),
    };
  }
}
