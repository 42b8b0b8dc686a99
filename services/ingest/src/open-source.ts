import { messageOf } from '@logbuddy/base';
import type { Job } from '@logbuddy/protocol';
import type { Logger } from '@logbuddy/server';
import { PLATFORMS, type Source, type SourceContext } from '@logbuddy/sources';

/** Where a source is read from, and the cluster whose readers share it. */
export interface Place {
  pathInfo: Job['pathInfo'];
  cluster: string | undefined;
}

/** An open source. It is kept when a new plan replaces its reader, so that its files and connections stay open. */
export class OpenSource {
  readonly source: Source;
  state: 'open' | 'draining' | 'drained' = 'open';
  readonly #place: Place;
  #draining: Promise<void> | undefined;

  static async open(place: Place, context: SourceContext): Promise<OpenSource> {
    return new OpenSource(await PLATFORMS[place.pathInfo.platform]!.open(place.pathInfo, context), place);
  }

  constructor(source: Source, place: Place) {
    this.source = source;
    this.#place = place;
  }

  serves(place: Place): boolean {
    return this.state !== 'drained' && JSON.stringify(place) === JSON.stringify(this.#place);
  }

  /** Whether this source must commit all that it has received before it is opened again with these settings. */
  mustDrainFor({ pathInfo }: Place): boolean {
    const isSameKind = pathInfo.platform === this.#place.pathInfo.platform;
    return this.source.drain !== undefined && this.state !== 'drained' && isSameKind;
  }

  /** Stops receiving, and resolves once all that was received is committed. Only the first caller's `done` is called. */
  drain(done: () => void): Promise<void> {
    if (this.#draining) return this.#draining;
    this.state = 'draining';
    this.#draining = this.source.drain!().then(() => {
      this.state = 'drained';
      done();
    });
    return this.#draining;
  }

  close(log: Logger): Promise<void> {
    return this.source
      .close()
      .catch((error) => log.warn({ reason: messageOf(error) }, 'the source did not close cleanly'));
  }
}
