import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that lives outside any component. Those that `use` it are drawn again when it changes. */
export function shared<T>(initial: T) {
  let value = initial;
  const listeners = new Set<(value: T) => void>();
  return {
    get: () => value,
    set(next: T): void {
      value = next;
      for (const listener of listeners) listener(next);
    },
    use: function useShared(): T {
      const [, setSeen] = useState(value);
      useLayoutEffect(() => {
        listeners.add(setSeen);
        setSeen(value);
        return () => void listeners.delete(setSeen);
      }, []);
      return value;
    },
  };
}
