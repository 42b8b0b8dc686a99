// Parameters that several routes take.
import { parseQueryInstant, Strict, Type } from '@logbuddy/base';
import { HttpError } from '@logbuddy/server';

export const ById = Strict({ id: Type.String() });

export const paging = {
  limit: Type.Integer({ minimum: 1, maximum: 1000, default: 100 }),
  cursor: Type.Optional(Type.Integer({ description: 'The `next` of the page before' })),
};

export function timeOf(text: string | undefined, key: string): number | undefined {
  if (text === undefined) return undefined;
  const time = parseQueryInstant(text);
  if (time === undefined) throw new HttpError(400, `"${key}" takes an ISO 8601 time, such as 2026-03-01T10:00:00Z`);
  return time;
}
