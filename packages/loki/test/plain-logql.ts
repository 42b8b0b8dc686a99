// LogQL and a ruler in the plainest way, sharing no code with the product: every evaluation reads every line.
import { RE2JS } from 're2js';

const TOKEN = /#.*|"(?:[^"\\]|\\.)*"|`[^`]*`|\|[=~]|![=~]|=~|[=<>]=|[\w.]+|\S/g;
const UNITS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const LEVELS = [['or'], ['and', 'unless'], ['==', '!=', '>', '>=', '<', '<='], ['+', '-'], ['*', '/', '%']];
const OPERATORS = {
  ...{ '+': (a, b) => a + b, '-': (a, b) => a - b, '*': (a, b) => a * b, '%': (a, b) => a % b },
  '/': (a, b) => (b === 0 ? Number.NaN : a / b),
  ...{ '==': (a, b) => a === b, '!=': (a, b) => a !== b, '>': (a, b) => a > b, '>=': (a, b) => a >= b },
  ...{ '<': (a, b) => a < b, '<=': (a, b) => a <= b },
};

export const millis = (text) => (text === '0' ? 0 : parseFloat(text) * UNITS[text.replace(/^[\d.]+/, '')]);
export const signature = (labels) =>
  JSON.stringify(
    Object.entries(labels)
      .filter(([, text]) => text)
      .sort(),
  );

const total = (values) => values.reduce((a, b) => a + b, 0);
const variance = (values) => total(values.map((one) => (one - total(values) / values.length) ** 2)) / values.length;
const FIGURES = {
  ...{ sum: total, count: (values) => values.length, avg: (values) => total(values) / values.length },
  ...{ min: (values) => Math.min(...values), max: (values) => Math.max(...values) },
  ...{ first: (values) => values[0], last: (values) => values.at(-1) },
  ...{ stdvar: variance, stddev: (values) => Math.sqrt(variance(values)), bytes: total },
  quantile(values, share) {
    const [sorted, rank] = [values.toSorted((a, b) => a - b), share * (values.length - 1)];
    return sorted[Math.floor(rank)] + (sorted[Math.ceil(rank)] - sorted[Math.floor(rank)]) * (rank % 1);
  },
};

function grouped(points, narrow, figure) {
  const groups = new Map();
  for (const { labels, value } of points) {
    const key = signature(narrow(labels));
    if (!groups.has(key)) groups.set(key, { labels: narrow(labels), values: [] });
    groups.get(key).values.push(value);
  }
  return [...groups.values()].map(({ labels, values }) => ({ labels, value: figure(values) }));
}

function flatten(object, prefix = '') {
  return Object.entries(object).flatMap(([key, value]) => {
    if (typeof value !== 'object') return [[(prefix + key).replace(/\W/g, '_'), String(value)]];
    return Array.isArray(value) || !value ? [] : flatten(value, `${prefix}${key}_`);
  });
}

/** A function from a time to the query's series. `lines` are `{time, labels, text}`, in order. */
export function plainQuery(text, lines) {
  const tokens = text.match(TOKEN).filter((token) => token[0] !== '#');
  const next = () => tokens.shift();
  const take = (...wanted) => wanted.includes(tokens[0]) && next();
  const string = () => (tokens[0][0] === '`' ? next().slice(1, -1) : JSON.parse(next()));

  function list(read) {
    const items = [read()];
    while (take(',')) items.push(read());
    return items;
  }

  function narrowing(only, without) {
    const word = take(only, without);
    if (!word) return undefined;
    next();
    const names = tokens[0] === ')' ? [] : list(next);
    next();
    return (labels) =>
      Object.fromEntries(Object.entries(labels).filter(([name]) => names.includes(name) === (word === only)));
  }

  function predicate() {
    if (take('(')) return [labelFilter(), next()][0];
    const [label, operator] = [next(), next()];
    if (/["`]/.test(tokens[0])) {
      const value = string();
      const regex = operator[1] === '~' && RE2JS.compile(value);
      return ({ labels }) =>
        (regex ? regex.matches(labels[label] ?? '') : value === (labels[label] ?? '')) === (operator[0] === '=');
    }
    const read = /s$/.test(tokens[0]) ? millis : Number;
    const bound = read(next());
    return ({ labels }) => {
      if (labels.__error__) return true;
      if (!labels[label]) return false;
      if (Number.isNaN(read(labels[label]))) labels.__error__ = 'LabelFilterErr';
      return labels.__error__ || OPERATORS[operator === '=' ? '==' : operator](read(labels[label]), bound);
    };
  }

  function labelFilter() {
    let test = predicate();
    for (let joint = take('or', 'and'); joint; joint = take('or', 'and')) {
      const [left, right, isOr] = [test, predicate(), joint === 'or'];
      test = (line) => (isOr ? left(line) || right(line) : left(line) && right(line));
    }
    return test;
  }

  const parser = (pairsOf) => (line) => {
    const pairs = pairsOf(line.text);
    if (!pairs) line.labels.__error__ ??= 'JSONParserErr';
    for (const [name, value] of pairs ?? [])
      if (value) line.labels[line.stream[name] ? `${name}_extracted` : name] ||= value;
    return true;
  };
  const changing = (change) => (line) => [change(line.labels, line)];
  const filled = (template, labels) => template.replace(/\{\{\.(\w+)\}\}/g, (_, name) => labels[name] ?? '');

  const STAGES = {
    json() {
      const paths = /^\w/.test(tokens[0]) && list(() => ((name) => [name, take('=') ? string() : name])(next()));
      return parser((line) => {
        if (!/^\{.*\}$/.test(line)) return undefined;
        const at = (path) => path.split('.').reduce((value, key) => value?.[key], JSON.parse(line));
        return paths ? paths.map(([name, path]) => [name, at(path)?.toString()]) : flatten(JSON.parse(line));
      });
    },
    logfmt: () =>
      parser((line) => Array.from(line.matchAll(/(\w+)=(?:"([^"]*)"|(\S*))/g), (m) => [m[1], m[2] ?? m[3]])),
    regexp() {
      const regex = RE2JS.compile(string());
      return parser((line) => {
        const matcher = regex.matcher(line);
        return matcher.find() ? Object.keys(regex.namedGroups()).map((name) => [name, matcher.group(name)]) : [];
      });
    },
    pattern() {
      const [head, ...parts] = string().split(/<(\w+)>/);
      return parser((line) => {
        const pairs = [];
        let rest = line.startsWith(head) ? [line.slice(head.length)] : [];
        for (let i = 0; i < parts.length && rest.length > 0; i += 2) {
          const whole = rest.join(parts[i - 1]);
          const [value, ...after] = parts[i + 1] ? whole.split(parts[i + 1]) : [whole];
          if (parts[i] !== '_') pairs.push([parts[i], value]);
          rest = after;
        }
        return pairs;
      });
    },
    label_format() {
      const name = [next(), next()][0];
      if (/["`]/.test(tokens[0]))
        return ((template) => changing((labels) => Object.assign(labels, { [name]: filled(template, labels) })))(
          string(),
        );
      const old = next();
      return changing((labels) => labels[old] && Object.assign(labels, { [name]: labels[old], [old]: undefined }));
    },
    line_format: () =>
      ((template) => changing((labels, line) => Object.assign(line, { text: filled(template, labels) })))(string()),
    drop: () => ((names) => changing((labels) => names.map((name) => delete labels[name])))(list(next)),
    keep() {
      const names = [...list(next), '__error__'];
      return changing((labels) => Object.keys(labels).map((name) => names.includes(name) || delete labels[name]));
    },
    unwrap() {
      const isDuration = tokens[1] === '(';
      const label = isDuration ? [next(), next(), next(), next()][2] : next();
      return (line) => {
        const text = line.labels[label];
        if (!text) return false;
        Object.assign(line, { unwrapped: label, value: isDuration ? millis(text) / 1000 : Number(text) });
        if (Number.isNaN(line.value)) line.labels.__error__ ??= 'SampleExtractionErr';
        return true;
      };
    },
  };

  function lineFilter(operator) {
    const value = string();
    const regex = operator[1] === '~' && RE2JS.compile(value);
    return (line) => (regex ? regex.matcher(line.text).find() : line.text.includes(value)) === (operator[0] === '|');
  }

  function range(name) {
    next();
    const share = name.startsWith('quantile') && [Number(next()), next()][0];
    next();
    const fixed = {};
    const stages = list(() => {
      if (tokens[1] === '=') fixed[tokens[0]] = JSON.parse(tokens[2]);
      return predicate();
    });
    next();
    for (let token = next(); token !== '['; token = next())
      stages.push(
        token !== '|' ? lineFilter(token) : Object.hasOwn(STAGES, tokens[0]) ? STAGES[next()]() : labelFilter(),
      );
    const window = [millis(next()), next()][0];
    const offset = take('offset') ? millis(next()) : 0;
    next();
    const narrow = narrowing('by', 'without') ?? ((labels) => labels);
    const samples = lines
      .map((line) => ({ ...line, stream: line.labels, labels: { ...line.labels }, value: 1 }))
      .filter((line) => stages.every((stage) => stage(line)) && !line.labels.__error__);
    for (const line of samples) {
      delete line.labels[line.unwrapped];
      if (name.startsWith('bytes')) line.value = Buffer.byteLength(line.text);
    }
    const figure = name.endsWith('rate') ? (values) => total(values) / (window / 1000) : FIGURES[name.split('_')[0]];
    return (now) => {
      const inside = samples.filter(({ time }) => time >= now - offset - window && time < now - offset);
      if (name.startsWith('absent')) return inside.length > 0 ? [] : [{ labels: fixed, value: 1 }];
      return grouped(inside, narrow, (values) => figure(values, share));
    };
  }

  function operand() {
    if (take('(')) return [expression(0), next()][0];
    const name = next();
    if (/^\d/.test(name)) return () => Number(name);
    if (/_over_time$|rate$/.test(name)) return range(name);
    const before = narrowing('by', 'without');
    const inner = operand();
    if (name === 'vector') return () => [{ labels: {}, value: inner(0) }];
    const narrow = before ?? narrowing('by', 'without') ?? (() => ({}));
    return (now) => grouped(inner(now), narrow, FIGURES[name]);
  }

  function expression(level) {
    if (level === LEVELS.length) return operand();
    let query = expression(level + 1);
    while (LEVELS[level].includes(tokens[0])) {
      const [left, operator, bool, on, many] = [
        query,
        next(),
        take('bool'),
        narrowing('on', 'ignoring'),
        take('group_left'),
      ];
      const right = expression(level + 1);
      const narrow = on ?? ((labels) => labels);
      const partner = (point, among) =>
        among.find((other) => signature(narrow(other.labels)) === signature(narrow(point.labels)));
      query = (now) => {
        const [a, b] = [left(now), right(now)];
        if (operator === 'or') return [...a, ...b.filter((point) => !partner(point, a))];
        if (level === 1) return a.filter((point) => !partner(point, b) === (operator === 'unless'));
        return (Array.isArray(a) ? a : b).flatMap((point) => {
          const isJoin = Array.isArray(a) && Array.isArray(b);
          const [x, y] = Array.isArray(a) ? [point.value, isJoin ? partner(point, b)?.value : b] : [a, point.value];
          if (y === undefined) return [];
          const labels = isJoin && !many ? narrow(point.labels) : point.labels;
          const result = OPERATORS[operator](x, y);
          return level === 2 && !bool
            ? result
              ? { labels, value: point.value }
              : []
            : { labels, value: Number(result) };
        });
      };
    }
    return query;
  }

  const query = expression(0);
  if (tokens.length > 0) throw new Error(`cannot read ${tokens.join(' ')}`);
  return query;
}

/** What a ruler sends from `from` to `to`. It has been running since long before. */
export function plainRuler(rule, lines, every, from, to) {
  const query = plainQuery(rule.expr, lines);
  const wait = millis(rule.for ?? '0');
  const active = new Map();
  const sent = [];
  for (let now = from - (Math.ceil(wait / every) + 2) * every; now <= to; now += every) {
    const present = new Map(query(now).map(({ labels, value }) => [signature(labels), value]));
    for (const [group, { isFiring }] of active) {
      if (present.has(group)) continue;
      if (isFiring) sent.push({ time: now, status: 'resolved', group });
      active.delete(group);
    }
    for (const [group, value] of present) {
      if (!active.has(group)) active.set(group, { since: now });
      const state = active.get(group);
      if (!state.isFiring && now - state.since >= wait) sent.push({ time: now, status: 'firing', group, value });
      state.isFiring = now - state.since >= wait;
    }
  }
  return sent.filter(({ time }) => time >= from);
}
