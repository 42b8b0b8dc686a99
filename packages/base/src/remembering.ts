const MOST = 20_000;

/** `work`, done once for each key. It starts afresh when full, so that reloads and drafts cannot fill memory. */
export function remembering<T extends object>(work: (key: string) => T): (key: string) => T {
  const results = new Map<string, T>();
  return (key) => {
    if (results.size >= MOST) results.clear();
    return results.get(key) ?? results.set(key, work(key)).get(key)!;
  };
}
