import type { ContextMessage, grpc } from '@logbuddy/protocol/grpc';
import type { ContextFetcher } from '../delivery/intake/context-fetcher.ts';

/** Lets the fetcher ask one ingest service, for as long as its call lasts. */
export function serveContext(
  call: grpc.ServerDuplexStream<ContextMessage, ContextMessage>,
  fetcher: ContextFetcher,
  reader: string | undefined,
) {
  const { hear, leave } = fetcher.join((questions) => call.write({ json: JSON.stringify(questions) }), reader);
  const end = () => {
    leave();
    call.end();
  };
  call.on('data', ({ json }: ContextMessage) => {
    try {
      hear(JSON.parse(json));
    } catch {
      end();
    }
  });
  call.on('end', end).on('cancelled', end);
}
