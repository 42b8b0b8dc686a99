import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that lives outside any component. Those that `use` it are drawn again when it changes. */
export function shared<T>(initial: T, onChange?: (value: T) => void) {
  let value = initial;
  const listeners = new Set<(value: T) => void>();
  return {
    get: () => value,
    set(next: T): void {
      value = next;
      onChange?.(next);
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

/** A shared value that outlasts a reload of this tab, until the user signs out. */
export function stored<T>(name: string, initial: T) {
  const key = `logbuddy-${name}`;
  const saved = sessionStorage.getItem(key);
  return shared<T>(saved === null ? initial : JSON.parse(saved), (value) => {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      // The value is too large for the browser's storage. An older one must not come back in its place.
      sessionStorage.removeItem(key);
    }
  });
}
