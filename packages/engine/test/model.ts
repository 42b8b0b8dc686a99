// The documented behaviour of each type of alert, as plainly as it can be written: every match is kept, and every
// millisecond or step is looked at. It assumes that no entry is late.

const valuesOf = (rows, field) => rows.map((row) => row[field]).filter((value) => value !== undefined);
const numbersOf = (rows, field) => valuesOf(rows, field).map(Number).filter(Number.isFinite);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

export function compute({ fn, field, of, percent = Number(fn.slice(1)) }, rows, window, matches) {
  const numbers = numbersOf(rows, field).sort((a, b) => a - b);
  const hits = of ? rows.filter((row) => matches(of, row)) : rows;
  if (fn === 'count') return hits.length;
  if (fn === 'rate') return (rows.length * 1000) / window;
  if (fn === 'distinct') return new Set(valuesOf(rows, field)).size;
  if (fn === 'sum') return sum(numbers);
  if (fn === 'ratio') return rows.length > 0 ? hits.length / rows.length : undefined;
  if (numbers.length === 0) return undefined;
  if (fn === 'avg') return sum(numbers) / numbers.length;
  if (fn === 'min' || fn === 'max') return numbers.at(fn === 'min' ? 0 : -1);
  return numbers[Math.max(1, Math.ceil((percent * numbers.length) / 100)) - 1];
}

/** A `count` with a `measure`. */
function measured({ alert: { measure, timeWindowMillis: window }, rows: all, end, fire }) {
  const { fn, field, gt = -Infinity, gte = -Infinity, lt = Infinity, lte = Infinity } = measure;
  const rows = all.filter((row) => !field || (fn === 'distinct' ? valuesOf : numbersOf)([row], field).length > 0);
  const figureOf = (list) => compute(measure, list, window, undefined);
  const fits = (list) => figureOf(list) < lt && figureOf(list) <= lte;
  const meets = (list) => figureOf(list) > gt && figureOf(list) >= gte && fits(list);
  const endingAt = (row, list) => list.slice(0, list.indexOf(row) + 1).filter(({ time }) => row.time - time < window);
  const startingAt = (row, list) => list.filter(({ time }) => time >= row.time && time - row.time < window);
  const fireFor = (time, list) => time <= end && fire(time, { value: figureOf(list) });
  const isCapped = 'lt' in measure || 'lte' in measure;

  if (fn === 'avg' || fn === 'percentile') {
    const starting = rows.map((row) => startingAt(row, rows));
    const isInEarlier = (list, i) => starting.slice(0, i).some((other) => list.every((row) => other.includes(row)));
    const isWhole = isCapped || measure.wholeWindows;
    const windows = isWhole
      ? starting.filter((list, i) => !isInEarlier(list, i))
      : rows.map((row) => endingAt(row, rows));
    let shown = [];
    for (const list of windows) {
      if (!meets(list)) shown = [];
      else if (!list.some((row) => shown.includes(row))) {
        fireFor(isWhole ? list[0].time + window : list.at(-1).time, list);
        shown = rows.filter(({ time }) => time <= list.at(-1).time);
      }
    }
    return;
  }
  const lastOfTime = rows.filter((row, i) => rows[i + 1]?.time !== row.time);
  const tooFull = lastOfTime.map((row) => endingAt(row, rows)).filter((list) => !fits(list));
  let unused = rows.filter(({ time }) => !tooFull.some((list) => list[0].time <= time && time <= list.at(-1).time));
  for (const row of rows) {
    const reached = endingAt(row, unused);
    if (!unused.includes(row) || !meets(reached)) continue;
    const whole = isCapped ? startingAt(reached[0], rows) : reached;
    fireFor(row.time + (isCapped ? window : 0), meets(whole) ? whole : reached);
    unused = unused.filter((one) => rows.indexOf(one) > rows.indexOf(whole.at(-1)));
  }
}

/** Each judges one group. `rows` are its matches in time order, and `arrived` the same in order of arrival. */
const TYPES = {
  count({ alert, rows, arrived, rules, matches, end, fire }) {
    if (alert.measure) return measured({ alert, rows, end, fire });
    const window = alert.timeWindowMillis;
    const names = alert.requiredRules;
    let held = [];
    const inOrder = (list) => {
      let [rule, count] = [0, 0];
      for (const row of list) {
        if (rule < names.length && matches(names[rule], row) && ++count === rules[names[rule]].logTargetCount) {
          [rule, count] = [rule + 1, 0];
        }
      }
      return rule === names.length;
    };
    const countOf = (list) => (alert.distinct ? new Set(valuesOf(list, alert.distinct)).size : list.length);
    const enough = (list) =>
      names.every((name) => countOf(list.filter((row) => matches(name, row))) >= rules[name].logTargetCount);
    for (const row of alert.ordered ? rows : arrived) {
      held.push(row);
      const windows = held
        .filter(({ time }) => time <= row.time && row.time - time < window)
        .map((first) => held.filter(({ time }) => time >= first.time && time - first.time < window));
      if (!windows.some(alert.ordered && !alert.distinct ? inOrder : enough)) continue;
      fire(row.time);
      held = [];
    }
  },

  metric({ alert, rows, matches, start, end, fire, send, cooling }) {
    const { metric, everyMillis: every, timeWindowMillis: window, forMillis, keepFiringMillis } = alert;
    const grouped = alert.groupBy.length > 0;
    const low = 'lt' in metric || 'lte' in metric;
    const within = (from, to) => rows.filter(({ time }) => time >= from && time < to);
    let [status, holds, since, first, floor] = ['quiet', false, 0, grouped ? undefined : start, -Infinity];
    for (let at = (Math.floor(start / every) + 1) * every; at <= end; at += every) {
      const past = within(floor, at);
      first ??= past[0]?.time;
      if (first === undefined) continue;
      if (grouped && at - past.at(-1).time >= alert.forgetAfterMillis) {
        if (status === 'firing') send('resolved', at);
        [status, holds, first, floor] = ['quiet', false, undefined, at];
        continue;
      }
      const now = within(Math.max(floor, at - window), at);
      const before = metric.fn === 'spike' ? within(Math.max(floor, at - 2 * window), at - window).length : 0;
      let value = metric.fn === 'spike' ? now.length / Math.max(1, before) : compute(metric, now, window, matches);
      if (Math.max(now.length, before) < metric.minCount) value = undefined;
      if ((low && at - window < first) || (metric.fn === 'spike' && at - 2 * window < start)) value = undefined;
      const result = value > metric.gt || value >= metric.gte || value < metric.lt || value <= metric.lte;
      if (result !== holds) [holds, since] = [result, at];
      if (holds && ((status === 'quiet' && at - since >= forMillis) || (status === 'held' && !cooling(at)))) {
        status = fire(at, { value }) ? 'firing' : 'held';
      } else if (!holds && status !== 'quiet' && at - since >= keepFiringMillis) {
        if (status === 'firing') send('resolved', at);
        status = 'quiet';
      }
    }
  },

  absence({ alert, rows, key, start, end, fire, send, cooling }) {
    const expected = alert.groupBy.length === 0 || alert.expect?.includes(key);
    let [status, last] = ['quiet', expected ? start : undefined];
    for (let at = start; at <= end; at++) {
      if (rows.some(({ time }) => time === at)) {
        if (status === 'firing') send('resolved', at);
        [status, last] = ['quiet', at];
      }
      if (at === end || last === undefined) continue;
      if (!expected && at - last >= alert.forgetAfterMillis) {
        if (status === 'firing') send('resolved', at);
        [status, last] = ['quiet', undefined];
      } else if (status === 'quiet' ? at - last >= alert.timeWindowMillis : status === 'held' && !cooling(at)) {
        status = fire(at) ? 'firing' : 'held';
      }
    }
  },

  follow_up({ alert, rows, matches, end, fire }) {
    const [opens, closes] = alert.requiredRules;
    let deadline = Infinity;
    for (const row of [...rows, { time: end, tags: '' }]) {
      if (row.time > deadline) fire(deadline);
      if (row.time > deadline) deadline = Infinity;
      if (matches(opens, row) && deadline === Infinity) deadline = row.time + alert.timeWindowMillis;
      if (matches(closes, row)) deadline = Infinity;
    }
  },

  new_value({ alert: { field, learnMillis, timeWindowMillis = Infinity }, rows, start, fire }) {
    rows.forEach((row, i) => {
      const known = rows.slice(0, i).some((old) => old[field] === row[field] && row.time - old.time < timeWindowMillis);
      if (row[field] !== undefined && !known && row.time - start >= learnMillis) fire(row.time, { value: row[field] });
    });
  },

  change({ alert: { field }, rows, fire }) {
    rows
      .filter((row) => row[field] !== undefined)
      .forEach((row, i, all) => {
        if (i > 0 && row[field] !== all[i - 1][field])
          fire(row.time, { value: row[field], previous: all[i - 1][field] });
      });
  },
};

function reports(alert, rows, keyOf, matches, end) {
  const window = alert.timeWindowMillis;
  const fromOf = ({ time }) => time - (time % window);
  return [...new Set(rows.map(fromOf))].map((from) => {
    const inside = rows.filter((row) => fromOf(row) === from);
    const table = [...new Set(inside.map(keyOf))].sort().map((key) => {
      const own = inside.filter((row) => keyOf(row) === key);
      const figures = Object.entries(alert.columns).map(([name, column]) => [
        name,
        compute(column, own, window, matches) ?? null,
      ]);
      return { key, count: own.length, ...Object.fromEntries(figures) };
    });
    const top = table.sort((a, b) => b.count - a.count).slice(0, alert.top);
    const partial = from + window > end || undefined;
    return { status: 'report', time: from + window, key: '', total: inside.length, rows: top, partial };
  });
}

/** What one alert sends for `arrived`, rows of `{time, tags, …}`. A rule named `a` matches a row whose tags hold `a`. */
export function model(alert, rules, arrived, end) {
  const matches = (name, row) => row.tags.includes(name);
  const names = alert.requiredRules;
  const mine = arrived.filter((row) => names.length === 0 || names.some((name) => matches(name, row)));
  const sorted = mine.toSorted((a, b) => a.time - b.time);
  const keyOf = (row) => alert.groupBy.map((field) => row[field] ?? '').join('\0');
  if (alert.type === 'report') return reports(alert, sorted, keyOf, matches, end);

  const seen = alert.field ? sorted.filter((row) => row[alert.field] !== undefined) : sorted;
  const start = Math.min(arrived[0].time, seen[0]?.time ?? Infinity);
  const keys = new Set([...mine.map(keyOf), ...(alert.groupBy.length === 0 ? [''] : (alert.expect ?? []))]);
  return [...keys].flatMap((key) => {
    const sent = [];
    let [firedAt, suppressed] = [-Infinity, 0];
    const send = (status, time, more = {}) => sent.push({ status, time, key, ...more });
    const cooling = (time) => alert.cooldownMillis > 0 && time < firedAt + alert.cooldownMillis;
    const fire = (time, more) => {
      if (cooling(time)) return void suppressed++;
      send('firing', time, { suppressed, ...more });
      [firedAt, suppressed] = [time, 0];
      return true;
    };
    const [rows, own] = [sorted, mine].map((list) => list.filter((row) => keyOf(row) === key));
    TYPES[alert.type]({ alert, rules, rows, arrived: own, key, matches, start, end, fire, send, cooling });
    return sent;
  });
}
