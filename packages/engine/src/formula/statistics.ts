// Figures of a list of numbers that is not empty.

export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
export const min = (values: number[]) => values.reduce((a, b) => (b < a || Number.isNaN(a) ? b : a));
export const max = (values: number[]) => values.reduce((a, b) => (b > a || Number.isNaN(a) ? b : a));
export const avg = (values: number[]) => sum(values) / values.length;

/** The population's variance. */
export function stdvar(values: number[]): number {
  const mean = avg(values);
  return avg(values.map((value) => (value - mean) ** 2));
}

export const stddev = (values: number[]) => Math.sqrt(stdvar(values));

/** It interpolates between the two nearest values. */
export function quantile(values: number[], share: number): number {
  const sorted = Float64Array.from(values).sort();
  const rank = share * (sorted.length - 1);
  const weight = rank % 1;
  return sorted[Math.floor(rank)]! * (1 - weight) + sorted[Math.ceil(rank)]! * weight;
}
