import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIPv6 } from 'node:net';
import { isLoopback, UserError } from '@logbuddy/base';
import type { AppConfig, Environment } from '@logbuddy/config';
import { hostOf, isWildcard } from './addresses.ts';

/** What a caller wants: to push logs, or anything else. */
export type Right = 'push' | 'all';

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

function urlOf(text: string | undefined): URL | undefined {
  return text !== undefined && URL.canParse(text) ? new URL(text) : undefined;
}

/** The token in an Authorization header. Log shippers that cannot send Bearer send it as a Basic password or an ApiKey. */
function tokensIn(authorization: string | undefined, wanted: Right): string[] {
  const [, scheme = '', credentials = ''] = /^(\w+) +(\S+)$/.exec(authorization ?? '') ?? [];
  if (/^bearer$/i.test(scheme)) return [credentials];
  // Only for pushes: a browser remembers Basic credentials and attaches them to requests that other pages make.
  if (wanted !== 'push') return [];
  const pair = Buffer.from(credentials, 'base64').toString();
  const secret = pair.slice(pair.indexOf(':') + 1);
  if (/^basic$/i.test(scheme)) return [secret];
  // Beats and Logstash encode "id:key" in base64. Other clients send the key as it was given to them.
  return /^apikey$/i.test(scheme) ? [credentials, secret] : [];
}

/** The names in LOGBUDDY_ALLOWED_HOSTS, which commas or blanks separate. */
function allowedHostsOf({ LOGBUDDY_ALLOWED_HOSTS: list = '' }: Environment): string[] {
  const names = list.split(/[\s,]+/).filter(Boolean);
  const wrong = names.find((name) => !/^[\w.-]+$/.test(name) && !isIPv6(name));
  if (wrong === undefined) return names;
  throw new UserError(`LOGBUDDY_ALLOWED_HOSTS takes host names with no scheme, port or wildcard, and has "${wrong}"`);
}

/** Decides which requests get in, by their token, origin and host. */
export class Access {
  /** What one service presents to another; undefined with no token. */
  readonly authorization: string | undefined;
  readonly privateNetwork: boolean;
  #tokens: [digest: Buffer, right: Right][] = [];
  #hosts: string[];
  #publicOrigin: string | undefined;

  constructor(app: AppConfig, env: Environment) {
    const { LOGBUDDY_TOKEN: given, LOGBUDDY_INGEST_TOKEN: pushOnly } = env;
    if (!given && !isLoopback(app.bindHost)) {
      throw new UserError(
        `bindHost ${app.bindHost} lets other machines in: set LOGBUDDY_TOKEN to a secret, or to "off" on a private network`,
      );
    }
    this.privateNetwork = given === 'off';
    const token = this.privateNetwork ? undefined : given;
    if (pushOnly && !token)
      throw new UserError('LOGBUDDY_INGEST_TOKEN guards nothing unless LOGBUDDY_TOKEN is set too');
    if ([token, pushOnly].some((text) => text && /[^!-~]/.test(text))) {
      throw new UserError('LOGBUDDY_TOKEN and LOGBUDDY_INGEST_TOKEN take printable ASCII with no blanks or line ends');
    }
    if (token) this.#tokens.push([digest(token), 'all']);
    if (pushOnly) this.#tokens.push([digest(pushOnly), 'push']);
    this.authorization = token ? `Bearer ${token}` : undefined;
    const publicUrl = urlOf(app.publicUrl);
    this.#publicOrigin = publicUrl?.origin;
    const bound = isWildcard(app.bindHost) ? '' : app.bindHost;
    this.#hosts = [bound, app.grpcSettings.serverHost, app.ingestHost, hostOf(publicUrl), ...allowedHostsOf(env)]
      .filter(Boolean)
      .map((host) => host.toLowerCase());
  }

  allows(authorization: string | undefined, wanted: Right): boolean {
    if (this.#tokens.length === 0) return true;
    const given = tokensIn(authorization, wanted).map(digest);
    return this.#tokens.some(
      ([token, right]) => given.some((one) => timingSafeEqual(token, one)) && (right === 'all' || right === wanted),
    );
  }

  /** Why a request looks like that of a web page elsewhere; undefined where it does not. */
  foreignCause({ host, origin, 'sec-fetch-site': site }: IncomingHttpHeaders): string | undefined {
    if (origin !== undefined && origin !== this.#publicOrigin && urlOf(origin)?.host !== host?.toLowerCase()) {
      return 'requests from another origin are refused';
    }
    // A page on another port of this machine is same-site, and as foreign as any.
    if (site === 'cross-site' || site === 'same-site') return 'requests from another site are refused';
    // A page whose own name now points here is same-origin. Only the Host gives it away, and it has no token.
    const name = hostOf(urlOf(`http://${host ?? 'localhost'}`));
    if (this.#tokens.length === 0 && !isLoopback(name) && !this.#hosts.includes(name)) {
      return 'this Host is refused: use localhost, add the name to LOGBUDDY_ALLOWED_HOSTS, or set LOGBUDDY_TOKEN';
    }
    return undefined;
  }
}
