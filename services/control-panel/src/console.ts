import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { shippedFile } from '@logbuddy/base';
import { type HttpServer, Media, OPEN } from '@logbuddy/server';

const FILES = [
  { url: '/', name: 'index.html', type: 'text/html; charset=utf-8', summary: 'Open the console' },
  {
    url: '/console.js',
    name: 'console.js',
    type: 'text/javascript; charset=utf-8',
    summary: "Get the console's script",
  },
  { url: '/styles.css', name: 'styles.css', type: 'text/css; charset=utf-8', summary: "Get the console's styles" },
  { url: '/icon.svg', name: 'icon.svg', type: 'image/svg+xml', summary: "Get the console's icon" },
];

/** The page shows log text, which anyone may have written. With no trusted types, no string can ever become markup. */
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((name) => `${name} 'none'`),
  "require-trusted-types-for 'script'",
].join('; ');

/** The console's files hold no data, so they need no token. They are read when asked for. */
export function addConsole(server: HttpServer): void {
  for (const { url, name, type, summary } of FILES) {
    const schema = { tags: ['Pages'], summary, response: { 200: Media(type.split(';')[0]!) } };
    server.get<{ Reply: unknown }>(url, { ...OPEN, schema }, async ({ headers }, reply) => {
      const bytes = await readFile(shippedFile(`dist/console/${name}`));
      const etag = `"${createHash('sha256').update(bytes).digest('base64url')}"`;
      reply.headers({
        'content-security-policy': POLICY,
        'cross-origin-opener-policy': 'same-origin',
        'referrer-policy': 'same-origin',
        // A browser asks for the icon again at each change of address.
        'cache-control': name === 'icon.svg' ? 'max-age=86400' : 'no-cache',
        etag,
      });
      return headers['if-none-match']?.includes(etag) ? reply.code(304).send() : reply.type(type).send(bytes);
    });
  }
}
