// This service's part of the API reference, and how the other two join it.
import { type Note, type OpenApi, QUERY_NOTES, type Reference } from '@logbuddy/server/openapi';

const file = (summary: string, answer: string): Note => ({ tag: 'Pages', summary, answer });

export const reference: Reference = {
  notes: {
    '/spark/reload-settings': QUERY_NOTES.reload,
    '/spark/list-queries': QUERY_NOTES.list,
    '/spark/stop-query/:name': QUERY_NOTES.stop,
    '/control-plane/*': null,
    '/api/control-panel/health': null,
    '/api/control-panel/*': null,
    '/api/v1/*': null,
    '/': file('Open the console', 'text/html'),
    '/console.js': file("Get the console's script", 'text/javascript'),
    '/styles.css': file("Get the console's styles", 'text/css'),
    '/icon.svg': file("Get the console's icon", 'image/svg+xml'),
    '/docs': file('Read this reference', 'text/html'),
  },
};

/** What the control panel neither has nor passes on is served only at its service's own address. */
export function merge(own: OpenApi, behind: { origin: string; api: OpenApi }[]): OpenApi {
  const prefixes = Object.entries(reference.notes).flatMap(([url, note]) => (note ? [] : url.replace('*', '')));
  for (const { origin, api } of behind) {
    const servers = [{ url: origin, description: 'Only its own service has this route, on its own port.' }];
    Object.assign(own.components.schemas, api.components.schemas);
    for (const [path, operations] of Object.entries(api.paths)) {
      const isPassedOn = prefixes.some((prefix) => path.startsWith(prefix));
      if (!isPassedOn) for (const operation of Object.values(operations)) operation.servers = servers;
      own.paths[path] = { ...operations, ...own.paths[path] };
    }
  }
  return own;
}
