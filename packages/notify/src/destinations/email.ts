import { Socket } from 'node:net';
import { cut, escapeHtml, type Fault, isLoopback, List, messageOf, type Static, Type } from '@logbuddy/base';
import { type Card, COLORS, cardOf, cleaned, defang, fit, footerOf } from '../card.ts';
import { type Destination, endpointSchema, type Outcome, readerKeys } from '../destination.ts';
import { fingerprint } from '../fingerprint.ts';
import { TIMEOUT_MILLIS } from '../http.ts';
import type { Message } from '../message.ts';

const schema = endpointSchema('email', {
  smtp: Type.String({ description: 'smtp://user:password@host:587, or smtps:// for TLS from the start' }),
  from: Type.String(),
  to: List(Type.String(), { minItems: 1 }),
  ...readerKeys,
});
type Config = Static<typeof schema>;

/** RFC 5321's time for the answer to the final dot. A client that gives up sooner makes the server deliver the mail again. */
const ACCEPT_MILLIS = 600_000;

function render(card: Card) {
  const summary = cut(card.summary, 2000);
  const prose = [fit(card.facts, 4000), fit(card.labels, 4000), card.overview ?? ''].filter(Boolean);
  const code = [fit(card.table, 10_000), fit(card.lines, 40_000, 'last'), fit(card.context, 40_000)].filter(Boolean);
  const html = [
    `<h2 style="color:${COLORS[card.tone]}">${escapeHtml(card.title)}</h2>`,
    `<p><b>${escapeHtml(summary)}</b></p>`,
    ...prose.map((text) => `<p>${escapeHtml(text).replaceAll('\n', '<br>')}</p>`),
    ...code.map((text) => `<pre style="white-space:pre-wrap;background:#f4f4f4;padding:8px">${escapeHtml(text)}</pre>`),
    ...(card.credit ? [`<p>${escapeHtml(card.credit)}</p>`] : []),
    ...card.links.map(({ label, url }) => `<p><a href="${escapeHtml(url)}">${label}</a></p>`),
  ];
  return {
    subject: cut(`${card.title}: ${card.summary}`, 160),
    text: [summary, ...prose, ...code, ...footerOf(card)].join('\n\n'),
    html: html.join('\n'),
  };
}

/** `onWritten` is called once the server has been sent the whole mail. */
async function deliver(config: Config, message: Message, socket: Socket, onWritten: () => void): Promise<Outcome> {
  const { createTransport } = await import('nodemailer');
  const { hostname, password } = new URL(config.smtp);
  const local = hostname === '[::1]' || isLoopback(hostname);
  // A password crosses no network in the clear. A relay on this machine seldom has a certificate for "localhost".
  const safety = local ? { tls: { rejectUnauthorized: false } } : { requireTLS: password !== '' };
  const transport = createTransport({ url: config.smtp, socket, ...safety });
  transport.use('stream', (mail, done) => {
    mail.message.processFunc((bytes) => bytes.once('end', onWritten));
    done();
  });
  const { rejectedErrors = [], response } = await transport.sendMail({
    from: config.from,
    to: config.to,
    ...render(cleaned(cardOf(message), defang)),
    // The same on every attempt, so that a mail store can drop a repeat; and one key's mails form one thread.
    messageId: `<${fingerprint(message.id)}@logbuddy.invalid>`,
    references: `<${fingerprint(message.key)}@logbuddy.invalid>`,
    headers: { 'Auto-Submitted': 'auto-generated' },
  });
  if (rejectedErrors[0]) throw rejectedErrors.find((error) => !isPermanent(error)) ?? rejectedErrors[0];
  return { result: 'sent', answer: `SMTP ${response.slice(0, 3)}` };
}

function isPermanent(error: unknown): boolean {
  return ((error as { responseCode?: number }).responseCode ?? 0) >= 500;
}

function addressFaults(text: string, ...path: Fault['path']): Fault[] {
  return /^[^\r\n]*[^\s@]@[^\s@][^\r\n]*$/.test(text) ? [] : [{ path, message: 'must be an email address' }];
}

/** Mail through an SMTP server, as text and HTML. */
export const email: Destination<Config> = {
  schema,
  audience: 'reader',
  faults: ({ smtp, from, to }) => [
    ...(/^smtps?:\/\/[^/\s]/.test(smtp) && URL.canParse(smtp)
      ? []
      : [{ path: ['smtp'], message: 'must be an smtp:// or smtps:// URL, with its password percent-encoded' }]),
    ...addressFaults(from, 'from'),
    ...to.flatMap((address, i) => addressFaults(address, 'to', i)),
  ],
  send(config, message, signal) {
    signal.throwIfAborted();
    // Nodemailer cannot be interrupted, so it gets a socket that can.
    const socket = new Socket();
    return new Promise<Outcome>((resolve, reject) => {
      const stop = () => reject(new Error('stopped'));
      const giveUpIn = (millis: number) =>
        setTimeout(reject, millis, new Error(`no answer within ${millis / 1000} s`)).unref();
      let timer = giveUpIn(TIMEOUT_MILLIS);
      let isOver = false;
      const onWritten = () => {
        clearTimeout(timer);
        if (!isOver) timer = giveUpIn(ACCEPT_MILLIS);
      };
      signal.addEventListener('abort', stop);
      deliver(config, message, socket, onWritten)
        .then(resolve, (error) =>
          isPermanent(error) ? resolve({ result: 'failed', reason: messageOf(error) }) : reject(error),
        )
        .finally(() => {
          isOver = true;
          clearTimeout(timer);
          signal.removeEventListener('abort', stop);
        });
    }).catch((error) => {
      socket.on('connect', () => socket.destroy()).destroy();
      throw error;
    });
  },
};
