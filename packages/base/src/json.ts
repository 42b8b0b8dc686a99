export type Json = string | number | boolean | null | Json[] | { [key: string]: Json | undefined };

/** What a trip through JSON makes of a list or an object. The parts that the trip would not change are shared, not copied. */
export function asJson<T>(value: T): T {
  if (typeof value === 'number') return (Number.isFinite(value) ? value + 0 : null) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    let list: unknown[] = value;
    for (let i = 0; i < value.length; i++) {
      if (typeof value[i] === 'string') continue;
      const item = asJson(value[i]) ?? null;
      if (Object.is(item, value[i])) continue;
      if (list === value) list = value.slice();
      list[i] = item;
    }
    return list as T;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return JSON.parse(JSON.stringify(value));
  let changed: Map<string, unknown> | undefined;
  for (const key in value) {
    const own = value[key];
    if (typeof own === 'string') continue;
    const item = asJson(own);
    if (item !== undefined && Object.is(item, own)) continue;
    changed ??= new Map();
    changed.set(key, item);
  }
  if (!changed) return value;
  const copy = { ...value } as Record<string, unknown>;
  for (const [key, item] of changed) copy[key] = item;
  return Object.fromEntries(Object.entries(copy).filter((pair) => pair[1] !== undefined)) as T;
}

/** Keys and values, as opposed to a list or a scalar. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
