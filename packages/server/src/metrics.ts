import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import manifest from '../../../package.json' with { type: 'json' };

export const VERSION = manifest.version;

/** A label's value is a name from the config or a word of LogBuddy's own: never an address, a reason or log text. */
export type Labels = Record<string, string>;
/** A sample with no value is left out of the scrape. */
export type Sample = [labels: Labels, value: number | undefined];

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

/** What one service shows Prometheus. It has no timer, so it costs nothing between scrapes. */
export class Metrics {
  #registry = new Registry();

  constructor(service: string) {
    this.read('logbuddy_build_info', 'Always 1.', ['service', 'version'], () => [[{ service, version: VERSION }, 1]]);
    this.readOne('process_cpu_seconds_total', 'User and system CPU time.', () => {
      const { user, system } = process.cpuUsage();
      return (user + system) / 1e6;
    });
    this.readOne('process_resident_memory_bytes', 'Resident memory.', () => process.memoryUsage.rss());
    this.readOne('process_start_time_seconds', 'When the process started.', () => performance.timeOrigin / 1000);
    this.readOne('nodejs_heap_size_used_bytes', 'JavaScript heap in use.', () => process.memoryUsage().heapUsed);
  }

  get contentType(): string {
    return this.#registry.contentType;
  }

  /** A value that is kept elsewhere, and read at each scrape. A name that ends in `_total` is a counter's. */
  read(name: string, help: string, labelNames: string[], samples: () => Sample[] | Promise<Sample[]>): void {
    const Kind = name.endsWith('_total') ? Counter : Gauge;
    const metric: Counter | Gauge = new Kind({
      name,
      help,
      labelNames,
      registers: [this.#registry],
      async collect() {
        const found = await samples();
        metric.reset();
        for (const [labels, value] of found) if (value !== undefined) metric.inc(labels, value);
      },
    });
  }

  readOne(name: string, help: string, value: () => number): void {
    this.read(name, help, [], () => [[{}, value()]]);
  }

  counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.#registry] });
  }

  /** A histogram of durations in seconds. The same name gives the same histogram. */
  histogram(name: string, help: string, labelNames: string[]): Histogram {
    const known = this.#registry.getSingleMetric(name) as Histogram | undefined;
    return known ?? new Histogram({ name, help, labelNames, buckets: SECONDS, registers: [this.#registry] });
  }

  text(): Promise<string> {
    return this.#registry.metrics();
  }
}
