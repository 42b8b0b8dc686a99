import { Strict, Type } from '@logbuddy/base';
import { locationFaults, refuseFinite } from '../options.ts';
import type { Platform } from '../source.ts';

export const rate: Platform<{ rowsPerSecond: number; rampUpTime?: unknown }> = {
  capabilities: { rereadable: true },
  options: Strict({
    rowsPerSecond: Type.Number({ minimum: 0.001, maximum: 10_000_000, default: 1 }),
    numPartitions: Type.Optional(Type.Unknown()),
    rampUpTime: Type.Optional(Type.Unknown()),
  }),

  prepare(info) {
    const faults = locationFaults(info, 'it makes its own rows');
    if (!/^0+ ?[a-z]*$/.test(String(info.options.rampUpTime ?? 0))) {
      faults.push({ path: ['options', 'rampUpTime'], message: 'rampUpTime is not supported: the rate is steady' });
    }
    return faults;
  },

  async open(info, context) {
    refuseFinite(info, context);
    return new (await import('./rate.ts')).Rate(info.options.rowsPerSecond, context.wake);
  },
};
