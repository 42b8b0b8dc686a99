// A container's health check, for an image with no curl: healthcheck.mjs PORT
import http from 'node:http';
import https from 'node:https';

// The certificate names the service and not loopback, and nothing is sent that needs protecting.
const target = { host: '127.0.0.1', port: Number(process.argv[2]), path: '/health', rejectUnauthorized: false };
const ask = (client, otherwise) =>
  client.get(target, ({ statusCode }) => process.exit(statusCode === 200 ? 0 : 1)).on('error', otherwise);
ask(http, () => ask(https, () => process.exit(1)));
