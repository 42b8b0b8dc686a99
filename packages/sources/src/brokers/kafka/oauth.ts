// SASL OAUTHBEARER (RFC 7628), with a token from an OAuth server, a file, or AWS credentials for MSK.
import { readFile } from 'node:fs/promises';
import { messageOf } from '@logbuddy/base';
import { regionFromEnvironment, silenceSdkNotice } from '../../aws.ts';
import type { Exchange } from './kafkajs.ts';
import type { BearerSasl, TokenOrigin } from './security.ts';

const ANSWER_MILLIS = 10_000;
/** A token is replaced after this share of its lifetime, as in the Java client. */
const RENEW_AT = 0.8;
/** What RFC 6750 allows in a token. */
const TOKEN = /^[\w.~+/-]+=*$/;
const MSK_HOST = /\.kafka(?:-serverless)?\.([a-z\d-]+)\.amazonaws\.com(?:\.cn)?$/;

interface Token {
  value: string;
  /** 0 where that is not known, so that each login gets a new one. */
  lifetimeMillis: number;
}

/** Logs connections in with one shared token, which it replaces before the token expires. */
export class BearerLogin {
  #sasl: BearerSasl;
  #current: { token: Promise<Token>; renewAt: number } | undefined;

  constructor(sasl: BearerSasl) {
    this.#sasl = sasl;
  }

  async converse(host: string, exchange: Exchange): Promise<void> {
    const { value } = await this.#token(host);
    const pairs = [['auth', `Bearer ${value}`], ...this.#sasl.extensions].map((pair) => `${pair.join('=')}\x01`);
    try {
      // A broker refuses a token with a reply and no error code, which kafkajs's own OAUTHBEARER takes for success.
      const reply = await exchange(Buffer.from(`n,,\x01${pairs.join('')}\x01`));
      if (reply.length > 0) throw new Error(`the broker refused the token: ${reply}`);
    } catch (error) {
      this.#current = undefined;
      throw new Error(messageOf(error).replaceAll(value, '***'));
    }
  }

  #token(host: string): Promise<Token> {
    const now = performance.now();
    if (this.#current && now < this.#current.renewAt) return this.#current.token;
    const current = { token: tokenFrom(this.#sasl.origin, host), renewAt: Infinity };
    current.token.then(
      ({ lifetimeMillis }) => (current.renewAt = now + RENEW_AT * lifetimeMillis),
      () => (current.renewAt = now),
    );
    this.#current = current;
    return current.token;
  }
}

async function tokenFrom(origin: TokenOrigin, host: string): Promise<Token> {
  const place =
    origin.kind === 'aws' ? 'AWS credentials' : `${origin.url.protocol}//${origin.url.host}${origin.url.pathname}`;
  try {
    let token: Token;
    if (origin.kind === 'aws') token = await signForMsk(origin, host);
    else if (origin.kind === 'server') token = await requestToken(origin);
    else token = { value: (await readFile(origin.url, 'utf8')).trim(), lifetimeMillis: 0 };
    if (!TOKEN.test(token.value)) throw new Error('what it gave is not a bearer token');
    return token;
  } catch (error) {
    throw new Error(`cannot get a token from ${place}: ${messageOf(error)}`);
  }
}

/** The client credentials grant of RFC 6749. */
async function requestToken({ url, clientId, clientSecret, scope }: TokenOrigin & { kind: 'server' }): Promise<Token> {
  const { request } = await import('undici');
  const { statusCode, body } = await request(url, {
    method: 'POST',
    headers: {
      authorization: `Basic ${Buffer.from(`${clientId}:${clientSecret}`).toString('base64')}`,
      'content-type': 'application/x-www-form-urlencoded',
      accept: 'application/json',
    },
    body: String(new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) })),
    signal: AbortSignal.timeout(ANSWER_MILLIS),
    reset: true,
  });
  const answer = ((await body.json().catch(() => null)) ?? {}) as Record<string, unknown>;
  if (statusCode >= 300) {
    throw new Error([`HTTP ${statusCode}`, answer.error, answer.error_description].filter(Boolean).join(': '));
  }
  if (typeof answer.access_token !== 'string') throw new Error('its answer has no access_token');
  return { value: answer.access_token, lifetimeMillis: Number(answer.expires_in) * 1000 || 0 };
}

/** MSK's token is a signed URL, which is made locally. */
async function signForMsk({ profile, role, sessionName }: TokenOrigin & { kind: 'aws' }, host: string): Promise<Token> {
  const region = MSK_HOST.exec(host)?.[1] ?? regionFromEnvironment();
  if (!region) throw new Error(`the name ${host} does not show the region: set AWS_REGION`);
  silenceSdkNotice();
  const { default: signer } = await import('aws-msk-iam-sasl-signer-js');
  const sign = () => {
    if (role) return signer.generateAuthTokenFromRole({ region, awsRoleArn: role, awsRoleSessionName: sessionName });
    if (profile) return signer.generateAuthTokenFromProfile({ region, awsProfileName: profile });
    return signer.generateAuthToken({ region });
  };
  const { token, expiryTime } = await sign();
  return { value: token, lifetimeMillis: expiryTime - Date.now() };
}
