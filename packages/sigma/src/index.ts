// Compiles Sigma rules (specification 2.1.0) for one source, to the checks and alerts that a config could also spell out.
import { isObject } from '@logbuddy/base';
import { allOf } from '@logbuddy/checks';
import { type ImportedRules, type RuleDocument, RuleFault } from '@logbuddy/rule-files';
import { Budget } from './budget.ts';
import { type AlertKeys, compileCorrelation, type Input } from './correlation.ts';
import { compileDetection } from './detection.ts';
import { compileFilter, type Filter } from './filters.ts';
import { logsourceOf, scopesIn } from './logsource.ts';
import { alertOf, type Heading, headingOf, isWanted, keyOf, originOf } from './rule.ts';
import type { SigmaSettings } from './settings.ts';
import { booleanOf, mappingAt, textsAt } from './yaml.ts';

/** How many correlations may lie between a notification and its events. */
const MAX_CHAIN = 16;
const MAX_INPUTS = 100;

export function compileSigma(documents: RuleDocument[], settings: SigmaSettings): ImportedRules {
  return new SigmaCompiler(documents, settings).compile();
}

/** A detection or a correlation, ready to become alerts of its own and to be used by correlations. */
interface Compiled {
  heading: Heading;
  /** For each of its alerts, the settings that say when that alert fires. */
  alerts: AlertKeys[];
  /** For a correlation: its silent alerts, and the documents that it names. */
  feeders: AlertKeys[];
  uses: RuleDocument[];
  generates: boolean;
  depth: number;
  /** The size of a detection's check, as `Budget` counts it. */
  size: number;
}

/** `elsewhere`: the rule is about another kind of log, or is not wanted. */
type Outcome = Compiled | 'elsewhere' | 'left out';

const alertKey = (heading: Heading, index: number) => keyOf(heading) + (index > 0 ? `:${index + 1}` : '');
const silentKey = (heading: Heading, index: number) => `${alertKey(heading, index)}:silent`;
const feederKey = (heading: Heading, index: number) => `${keyOf(heading)}:input ${index + 1}`;

/** Compiles each of a source's documents once, and a correlation after the rules that it names. */
class SigmaCompiler {
  readonly #settings: SigmaSettings;
  readonly #result: ImportedRules = { alerts: [], leftOut: [] };
  /** The titles of the rules that send. A later rule with one of them is renamed, and both alerts of a `neq` alike. */
  readonly #titles = new Set<string>();
  readonly #budget = new Budget();
  readonly #rules: RuleDocument[];
  readonly #filters: Filter[] = [];
  readonly #byName = new Map<string, RuleDocument>();
  /** The documents that correlations name. */
  readonly #named: Set<RuleDocument>;
  readonly #scopeOf: ReturnType<typeof scopesIn>;
  /** In the order in which they were finished. */
  readonly #outcomes = new Map<RuleDocument, Outcome>();
  /** The correlations being compiled, each named by the one before. */
  readonly #chain: RuleDocument[] = [];

  constructor(documents: RuleDocument[], settings: SigmaSettings) {
    this.#settings = settings;
    this.#scopeOf = scopesIn(settings);
    this.#rules = documents.filter(({ value }) => !value.filter);
    for (const document of this.#rules) {
      for (const name of [document.value.id, document.value.name]) {
        if (typeof name === 'string' && !this.#byName.has(name)) this.#byName.set(name, document);
      }
    }
    for (const document of documents)
      if (document.value.filter) this.#attempt(document, () => this.#addFilter(document));
    this.#named = new Set(this.#rules.flatMap((document) => this.#namedBy(document)));
  }

  compile(): ImportedRules {
    for (const document of this.#rules) this.#outcomeOf(document);
    const compiled = [...this.#outcomes].filter((pair): pair is [RuleDocument, Compiled] => isObject(pair[1]));
    // A rule that a correlation names is silent unless some correlation generates it. It stays so where that correlation
    // is left out or not wanted, since such a rule often matches every login.
    const generated = new Set(compiled.flatMap(([, { generates, uses }]) => (generates ? uses : [])));
    const sends = (document: RuleDocument, { heading }: Compiled) =>
      (!this.#named.has(document) || generated.has(document)) && isWanted(heading, this.#settings);
    const feeding = new Set<RuleDocument>();
    for (const [document, one] of compiled.toReversed()) {
      if (feeding.has(document) || sends(document, one)) for (const used of one.uses) feeding.add(used);
    }
    for (const [document, one] of compiled) {
      this.#addAlerts(one, sends(document, one), feeding.has(document) && one.uses.length > 0);
    }
    return this.#result;
  }

  /** A correlation that feeds another does so through silent copies, which no cooldown holds back. */
  #addAlerts({ heading, alerts, feeders }: Compiled, sends: boolean, feeds: boolean): void {
    const add = (key: string, own: AlertKeys) => this.#result.alerts.push(alertOf(heading, key, own));
    const addSilent = (key: string, own: AlertKeys) => add(key, { ...own, silent: true });
    for (const [i, own] of sends || feeds ? feeders.entries() : []) addSilent(feederKey(heading, i), own);
    const { title } = heading;
    const alertName = this.#titles.has(title) ? `${title} (${keyOf(heading)})` : title;
    if (sends) this.#titles.add(title);
    for (const [i, own] of alerts.entries()) {
      if (feeds) addSilent(silentKey(heading, i), own);
      if (sends) add(alertKey(heading, i), { ...own, alertName });
    }
  }

  #addFilter(document: RuleDocument): void {
    const filter = compileFilter(document.value, this.#settings, this.#charger(document));
    const { names, logsource } = filter;
    // Sources may share their filters and not their rules, so one for another kind of log is no fault.
    if (names.length > 0 && !names.some((name) => this.#byName.has(name)) && this.#scopeOf(logsource))
      throw new RuleFault(`no rule has the id or name "${names[0]}"`);
    this.#filters.push(filter);
  }

  #charger({ file }: RuleDocument): (size: number) => void {
    return (size) => this.#budget.charge(file, size);
  }

  #namedBy({ value: { correlation } }: RuleDocument): RuleDocument[] {
    const names = isObject(correlation) ? [correlation.rules].flat() : [];
    return names.flatMap((name) => this.#byName.get(name as string) ?? []);
  }

  /** Undefined where `compile` throws a `RuleFault`. The document is then left out. */
  #attempt<T>(document: RuleDocument, compile: () => T): T | undefined {
    try {
      return compile();
    } catch (error) {
      if (!(error instanceof RuleFault)) throw error;
      this.#result.leftOut.push({ ...originOf(document), reason: error.message });
      return undefined;
    }
  }

  #outcomeOf(document: RuleDocument): Outcome {
    if (!this.#outcomes.has(document)) {
      this.#chain.push(document);
      const compile = () => (document.value.correlation ? this.#correlation(document) : this.#detection(document));
      this.#outcomes.set(document, this.#attempt(document, compile) ?? 'left out');
      this.#chain.pop();
    }
    return this.#outcomes.get(document)!;
  }

  #detection(document: RuleDocument): Outcome {
    const { value } = document;
    if (value.action) throw new RuleFault('"action" is from Sigma 1: write each rule in full');
    const logsource = logsourceOf(mappingAt(value, 'logsource'));
    const scope = this.#scopeOf(logsource);
    if (!scope) return 'elsewhere';
    const heading = headingOf(document);
    // Nobody need hear that an excluded rule is faulty, unless a correlation needs it.
    if (!this.#named.has(document) && !isWanted(heading, this.#settings)) return 'elsewhere';
    const charge = this.#charger(document);
    const own = compileDetection(mappingAt(value, 'detection'), this.#settings, charge);
    const filters = this.#filters.filter((one) => one.appliesTo(heading.names, logsource));
    const size = filters.reduce((sum, filter) => sum + filter.size, own.size);
    if (filters.length > 0) charge(size - own.size);
    const check = allOf([...scope, own.check, ...filters.map(({ keeps }) => keeps)]);
    const summary = `{{alertName}}${heading.author ? ', a Sigma rule by {{labels.author}}' : ''}`;
    const alerts = [{ requiredRules: [{ check: { ...check, name: heading.title } }], summary }];
    return { heading, alerts, feeders: [], uses: [], generates: false, depth: 0, size };
  }

  #correlation(document: RuleDocument): Outcome {
    const heading = headingOf(document);
    const correlation = mappingAt(document.value, 'correlation');
    const names = [...new Set(textsAt(correlation, 'rules'))];
    if (names.length === 0 || names.length > MAX_INPUTS)
      throw new RuleFault(`"rules" must name from 1 to ${MAX_INPUTS} rules`);
    const tooLong = () => new RuleFault(`it is in a chain of more than ${MAX_CHAIN} correlations`);
    if (this.#chain.length > MAX_CHAIN) throw tooLong();
    const uses = names.map((name) => {
      const used = this.#byName.get(name);
      if (!used) throw new RuleFault(`no rule has the id or name "${name}"`);
      if (this.#chain.includes(used)) throw new RuleFault(`it uses itself, by way of "${name}"`);
      return used;
    });
    const outcomes = uses.map((used) => this.#outcomeOf(used));
    if (outcomes.every((outcome) => outcome === 'elsewhere')) return 'elsewhere';
    const inputs = outcomes.map((outcome, i): Input => {
      if (outcome === 'left out') throw new RuleFault(`it uses "${names[i]}", which is left out`);
      if (outcome === 'elsewhere') throw new RuleFault(`it uses "${names[i]}", which is for another log source`);
      const { heading, alerts, depth } = outcome;
      const use = depth > 0 ? { alert: alerts.map((_, n) => silentKey(heading, n)) } : alerts[0]!.requiredRules[0];
      return { title: heading.title, names: heading.names, use: use as Input['use'] };
    });
    const depth = 1 + Math.max(...outcomes.map((outcome) => (outcome as Compiled).depth));
    if (depth > MAX_CHAIN) throw tooLong();
    this.#charger(document)(outcomes.reduce((sum, outcome) => sum + (outcome as Compiled).size, 0));
    // The specification has `generate` beside `correlation`, and other tools have it inside.
    const generates = booleanOf(document.value.generate ?? correlation.generate ?? 'false', '"generate"');
    const compiled = compileCorrelation(correlation, inputs, this.#settings, (i) => feederKey(heading, i));
    return { heading, ...compiled, uses, generates, depth, size: 0 };
  }
}
