import { pause } from '@logbuddy/base';
import type { Upstream } from './upstream.ts';

const LOOK_MILLIS = 2000;

interface Status {
  cluster?: { ruleServices: { api: string }[]; ingestServices: string[] };
}

/** Keeps each upstream pointed at a healthy member, among those that the cluster last named. */
export async function followCluster(rules: Upstream, ingest: Upstream, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const { cluster } = await rules.get<Status>('/api/v1/status', LOOK_MILLIS).catch((): Status => ({}));
    if (cluster) {
      rules.members = cluster.ruleServices.map(({ api }) => api);
      ingest.members = cluster.ingestServices;
    }
    if (!signal.aborted) await Promise.all([rules.choose(), ingest.choose()]);
    await pause(LOOK_MILLIS, signal);
  }
}
