import { type Fault, formatDuration, type Static, Strict, Type } from '@logbuddy/base';
import type { Match } from '../match.ts';
import { type Cold, ColdBlock, ColdStorage } from '../state/cold-storage.ts';
import { type Chain, countOf, LONGEST_CHAIN, MatchLog, NO_CHAIN, type SavedPage } from '../state/match-log.ts';
import type { AlertSpec, Common, NamedRule } from './common.ts';
import { Tallier, type Tally } from './tally.ts';
import type { AlertType, Context, Detector } from './type.ts';

const schema = Strict({
  ordered: Type.Boolean({ default: false, description: "Each rule's matches come after those of the rule before it" }),
});
type Own = Static<typeof schema>;

/**
 * A group's matches. Among many groups, those of one that cannot fire yet are a chain in the log, and those of one that
 * has stopped matching are frozen in a block.
 */
type State = Tally | Chain | ColdBlock;

/** Up to this many groups, each has a tally. Tallies copy and journal only the lines that outlive their epoch. */
const MANY_GROUPS = 1000;
/** A group with more matches is likely to match again. */
const MOST_FROZEN = 4;
/** The kinds of state that are frozen. */
const [CHAIN, TALLY] = [0, 1];

function faults({ timeWindowMillis, ordered }: Common & Own, rules: (NamedRule | undefined)[]): Fault[] {
  if (timeWindowMillis !== undefined) return [];
  if (rules.some((rule) => rule && rule.logTargetCount > 1) || (ordered && rules.length > 1)) {
    return [{ path: [], message: 'needs "timeWindowMillis": the time within which its matches must fall' }];
  }
  const message = 'has no "timeWindowMillis", so it fires only when one entry matches all of its rules';
  return rules.length > 1 ? [{ path: [], message, warning: true }] : [];
}

/** Fires at the entry that gives every rule its count of matches, all less than a window apart. */
export const count: AlertType<Own, State> = {
  schema,
  ruleCount: [1, Infinity],
  faults,
  stateSettings: ({ ordered }) => ordered,
  ticks: ({ ordered }) => ordered,
  run,
};

function run(alert: AlertSpec<Own>, context: Context<State>): Detector<State> {
  const { rules, ordered, timeWindowMillis: window = 0 } = alert;
  const { groups } = context;
  const counts = rules.map(({ logTargetCount }) => logTargetCount);
  const tallier = new Tallier(rules, ordered, window, context);
  const log = new MatchLog(groups, window, context);
  const coldStorage = new ColdStorage(groups.states, coldOf, thawed);
  // A chain is never searched for a full window, so it must stay short of the matches that could fill one.
  const mostLogged = Math.min(sum(counts), LONGEST_CHAIN) - 1;
  const atOnce = window === 0 || (rules.length === 1 && counts[0] === 1);
  const isOrderless = atOnce && !ordered && alert.cooldownMillis === 0;

  const describe = (term: (rule: number) => string) =>
    rules.map(({ name }, rule) => `${term(rule)} × ${name}`).join(ordered ? ', then ' : ' and ') +
    (atOnce ? '' : ` within ${formatDuration(window)}`);
  const summary = describe((rule) => `${counts[rule]}`);

  /** When a group's matches expire, unless some were late. Only those of a tally can be. */
  const usualEnd = (id: number) => groups.seen(id) + window;

  function stateOf(id: number): Tally | Chain | undefined {
    const state = groups.states[id];
    return state instanceof ColdBlock ? coldStorage.thaw(id, state) : state;
  }

  function tallyOf(id: number): Tally {
    const state = stateOf(id) ?? NO_CHAIN;
    return typeof state === 'number' ? tallier.of(log.read(id, state), usualEnd(id)) : state;
  }

  /** A restart changes when groups are frozen. So only a state that will thaw to just what it was may be. */
  function coldOf(id: number): Cold | undefined {
    const state = groups.states[id];
    if (state === undefined || state instanceof ColdBlock) return undefined;
    const isChain = typeof state === 'number';
    const added = isChain ? countOf(state) : state.serial;
    if (added > MOST_FROZEN) return undefined;
    const matches = isChain ? log.read(id, state) : tallier.matchesOf(state);
    return matches?.length === added ? { kind: isChain ? CHAIN : TALLY, matches } : undefined;
  }

  function thawed(id: number, { kind, matches }: Cold): Tally | Chain {
    if (kind === TALLY) return tallier.of(matches, usualEnd(id));
    return matches.reduce((chain, match) => log.add(id, chain, match), NO_CHAIN);
  }

  function fireAtOnce(match: Match): void {
    if (match.rules.length < rules.length) return;
    const { key, time } = match;
    context.fire(key, time, () => {
      const evidence = rules.map(({ name }) => ({ rule: name, time, count: 1, samples: [match] }));
      return { summary, evidence, newest: match };
    });
  }

  function add(match: Match): void {
    const { key, time } = match;
    const id = groups.find(key) ?? groups.open(key, time);
    const state = stateOf(id);
    if (!addToLog(id, state, match) && !addToTally(id, match)) return;
    groups.see(id, time);
    log.tidy();
    if (state !== undefined) return;
    groups.wake(id, Math.max(time, context.now) + window);
    coldStorage.opened(id, groups.size);
  }

  /** False where the group needs a tally. */
  function addToLog(id: number, state: Tally | Chain | undefined, match: Match): boolean {
    let chain = state ?? (groups.size > MANY_GROUPS ? NO_CHAIN : undefined);
    if (typeof chain !== 'number' || match.time < context.now || match.rules.length > 1) return false;
    if (countOf(chain) >= mostLogged) {
      chain = log.recount(id, chain);
      // One that stays just short of its count would be counted again at every match.
      if (countOf(chain) >= 0.75 * mostLogged) return false;
    }
    groups.states[id] = log.add(id, chain, match);
    context.keepLine(match);
    return true;
  }

  /** False where that fires the group, which then holds nothing. */
  function addToTally(id: number, match: Match): boolean {
    const tally = tallyOf(id);
    groups.states[id] = tally;
    // A summary shows the fields of none but the match that fires.
    const ends = tallier.add(tally, context.keep(match.fields ? { ...match, fields: undefined } : match), match.rules);
    if (ends) fire(id, tally, ends, match);
    return !ends;
  }

  function fire(id: number, tally: Tally, ends: number[], match: Match): void {
    context.fire(match.key, match.time, () => ({ summary, evidence: tallier.completions(tally, ends), newest: match }));
    tallier.release(tally);
    groups.close(id);
  }

  return {
    // Where each match is an alert of its own, order does not matter, so even a table's rows need not wait.
    arrive(match) {
      if (isOrderless) fireAtOnce(match);
      return !isOrderless;
    },
    eager: !ordered,
    match: atOnce ? fireAtOnce : add,
    prefetch(arriving) {
      groups.prefetch(arriving);
      groups.prefetchStates(arriving, () => 1);
    },
    standing(key) {
      if (atOnce) return { text: `fires at every match of ${rules[0]!.name}` };
      const id = groups.find(key);
      const had = id === undefined ? counts.map(() => 0) : tallier.progress(tallyOf(id));
      return { text: describe((rule) => `${had[rule]} of ${counts[rule]}`), progress: sum(had) / sum(counts) };
    },
    wake(id) {
      const state = groups.states[id]!;
      const until = typeof state === 'number' || state instanceof ColdBlock ? usualEnd(id) : state.until;
      if (until > context.now) groups.wake(id, until);
      else groups.close(id);
      log.tidy();
    },
    pack: (state) => (typeof state === 'number' ? [state] : coldStorage.pack(state)),
    unpack: (saved: [Chain] | Tally) => (Array.isArray(saved) ? saved[0] : coldStorage.unpack(saved)),
    *save() {
      coldStorage.done();
      yield* log.save();
      yield null;
    },
    load: (page: SavedPage | null) => (page ? log.load(page) : coldStorage.done()),
  };
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
