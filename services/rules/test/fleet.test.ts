import { expect, onTestFinished, test, vi } from 'vitest';
import { SingleReaderFleet } from '../src/fleet.ts';

test('a source whose ingest service never comes is failing, which stops the heartbeat', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const fleet = new SingleReaderFleet();
  expect(fleet.healthOf('app').state).toBe('waiting');
  vi.advanceTimersByTime(10_000);
  expect(fleet.healthOf('app')).toMatchObject({ state: 'failing', error: 'the ingest service is not connected' });
});
