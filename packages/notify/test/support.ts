import { resolveEndpoint, sampleMessage, send } from '../src/index.ts';

export const message = (more = {}, logs = ['a line']) => {
  const sample = sampleMessage(Date.now());
  const data = [{ ...sample.data[0], logs }];
  return { ...sample, id: 'n1', key: 'k1', alertName: 'disk', dataSource: 'app', severity: 'error', data, ...more };
};

export const endpoint = (config) => resolveEndpoint('out', { endpoints: { out: config } });
export const sendTo = (config, sent = message(), signal = new AbortController().signal) =>
  send(endpoint(config), sent, signal);
