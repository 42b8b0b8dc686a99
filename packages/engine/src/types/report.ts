import { Dictionary, type Fault, formatDuration, iso, OneOf, type Static, Strict, Type, under } from '@logbuddy/base';
import { type Aggregate, expectedBy, FIELD_FUNCTIONS, functionFaults } from '../functions/index.ts';
import { compareText, groupOf, groupValues } from '../group-key.ts';
import { type Match, matchesFirstRule } from '../match.ts';
import { describeGroup } from '../wording.ts';
import { type AlertSpec, type Common, FieldName } from './common.ts';
import type { AlertType, Context, Detector } from './type.ts';

const Column = Strict({
  fn: OneOf(['count', 'rate', 'ratio', ...Object.keys(FIELD_FUNCTIONS)]),
  field: Type.Optional(FieldName('What the function reads')),
  of: Type.Optional(Type.String({ description: 'For count and ratio: the rule that a match must also match' })),
});
const schema = Strict({
  top: Type.Optional(Type.Integer({ minimum: 1, description: 'How many rows to send; by default all' })),
  columns: Dictionary(Column, { default: {}, description: 'More figures for each row' }),
});
type Own = Static<typeof schema>;

interface Row {
  count: number;
  /** For each column: its aggregate, or the count of matches of its `of`. */
  cells: (Aggregate | number)[];
}

function faults({ columns, cooldownMillis }: Common & Own): Fault[] {
  const found = Object.entries(columns).flatMap(([name, column]) => {
    const taken =
      name === 'group' || name === 'count' ? [{ path: [], message: `every row has "${name}" already` }] : [];
    return under(['columns', name], [...taken, ...functionFaults(column, 'count')]);
  });
  if (cooldownMillis > 0) found.push({ path: ['cooldownMillis'], message: 'has no effect on a report', warning: true });
  return found;
}

/** Sends a table for each window that has matches. Only one window is open at a time, since matches come in order. */
export const report: AlertType<Own, Row> = {
  schema,
  ruleCount: [0, 1],
  needsWindow: true,
  faults,
  moreRules: ({ columns }) =>
    Object.entries(columns).flatMap(([name, { of }]) =>
      of === undefined ? [] : { name: of, path: ['columns', name, 'of'] },
    ),
  needs: ({ columns }) => ({
    fields: Object.values(columns).flatMap(({ field }) => field ?? []),
    expected: Object.values(columns).flatMap(expectedBy),
    stateSettings: Object.values(columns).map(({ fn, field, of }) => [fn, field, of !== undefined]),
    lines: false,
  }),
  run,
};

function run(alert: AlertSpec<Own>, context: Context<Row>): Detector<Row> {
  const { groups } = context;
  const { groupBy, top } = alert;
  const window = alert.timeWindowMillis!;
  const places = { value: 0, rule: 1 };
  const columns = Object.entries(alert.columns).map(([name, { fn, field, of }]) => ({
    name,
    fn,
    ofField: FIELD_FUNCTIONS[fn],
    value: field === undefined ? -1 : places.value++,
    rule: of === undefined ? 0 : places.rule++,
  }));
  /**
   * The open window. It is dated by `offset`: that of its matches where they all have the same, and otherwise the skew.
   * `late` counts the matches that came after their own window was sent.
   */
  let open = { from: 0, offset: 0, total: 0, late: 0 };

  const newRow = (): Row => ({ count: 0, cells: columns.map(({ ofField }) => ofField?.create() ?? 0) });

  function add({ key, time, offset, values, rules, weight, backfill }: Match): void {
    const { now, skew } = context;
    if (open.total === 0) open.from = Math.floor((now - skew) / window) * window + skew;
    if (time >= open.from || !backfill) context.tickAt(open.from + window);
    if (time < open.from) {
      if (open.total === 0) open.offset = skew;
      open.late += weight;
      return;
    }
    if (open.total === 0) open.offset = offset;
    else if (offset !== open.offset) open.offset = skew;
    open.total += weight;
    const id = groups.open(key, time);
    groups.states[id] ??= newRow();
    const row = groups.states[id];
    row.count += weight;
    columns.forEach(({ ofField, value, rule }, i) => {
      const cell = row.cells[i]!;
      if (typeof cell === 'number') row.cells[i] = cell + (rules.includes(rule) ? weight : 0);
      else {
        const number = ofField!.read(values[value]);
        if (!Number.isNaN(number))
          for (let left = alert.weight ? 1 : Math.min(weight, 10_000); left > 0; left--) cell.add(number, 0);
      }
    });
  }

  function figures({ count, cells }: Row): Record<string, number | null> {
    const entries = columns.map(({ name, fn }, i) => {
      const cell = cells[i]!;
      if (typeof cell !== 'number') return [name, cell.value() ?? null];
      return [name, fn === 'ratio' ? cell / count : fn === 'rate' ? (cell * 1000) / window : cell];
    });
    return Object.fromEntries(entries);
  }

  function send(isEarly: boolean): void {
    const { from, offset, total, late } = open;
    if (total + late === 0) return;
    const time = from + window;
    const ranked = Array.from(groups.ids(), (id) => {
      const key = groups.keys[id]!;
      return { key, row: groups.states[id]!, order: groupValues(key, groupBy).join('\0') };
    }).sort((a, b) => b.row.count - a.row.count || compareText(a.order, b.order));
    const rows = ranked
      .slice(0, top)
      .map(({ key, row }) => ({ group: groupOf(key, groupBy), count: row.count, ...figures(row) }));
    const rule = alert.rules[0]!.name;
    const leaders = rows.slice(0, 3).map(({ group, count }) => `${describeGroup(group)} (${count})`);
    const hasMissed = from <= context.missedUntil;
    const partial = isEarly || hasMissed;
    const caveats = [
      isEarly ? ', so far' : '',
      hasMissed ? ', not counting those before a reload' : '',
      late > 0 ? `, and ${late} that came late from before it` : '',
    ].join('');
    const summary = `${total} × ${rule} in the ${formatDuration(window)} from ${iso(from - offset)}${caveats}`;
    context.send('report', '', {
      time,
      summary: groupBy.length > 0 && total > 0 ? `${summary}; most: ${leaders.join('; ')}` : summary,
      evidence: [{ rule, time, count: total, samples: [] }],
      offset,
      details: { from: iso(from - offset), to: iso(time - offset), total, rows, late, ...(partial && { partial }) },
    });
    for (const id of groups.ids()) groups.close(id);
    open = { from, offset, total: 0, late: 0 };
  }

  return {
    arrive: matchesFirstRule,
    match: add,
    standing(key) {
      const count = groups.states[groups.find(key) ?? -1]?.count ?? 0;
      const due = open.total > 0 ? ` that is due at ${iso(open.from + window - open.offset)}` : '';
      return { text: `${count} × ${alert.rules[0]!.name} so far in the report${due}` };
    },
    on: { tick: () => send(false), finish: () => send(true) },
    codec: {
      pack: ({ count, cells }) => [count, ...cells.map((cell) => (typeof cell === 'number' ? cell : cell.save()))],
      unpack([count, ...saved]: never[]) {
        const cells = newRow().cells.map((cell, i) => {
          if (typeof cell === 'number') return saved[i]!;
          cell.load(saved[i]!);
          return cell;
        });
        return { count: count!, cells };
      },
      save: () => [open],
      load(saved: typeof open) {
        open = saved;
      },
    },
  };
}
