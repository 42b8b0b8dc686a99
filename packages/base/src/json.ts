export type Json = string | number | boolean | null | Json[] | { [key: string]: Json | undefined };

/** Keys and values, as opposed to a list or a scalar. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
