import { createHash, randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIPv6 } from 'node:net';
import { isLoopback, UserError } from '@logbuddy/base';
import { type AppConfig, BUILT_IN_CALLERS, type Environment, isToken, type Role, type Tokens } from '@logbuddy/config';
import { hostOf, isWildcard } from './addresses.ts';

/** Whose token a request has. */
export interface Caller {
  name: string;
  role: Role;
}

/** Why a request does not get in: its token is missing or `unknown`, or its role is `forbidden` to do this. */
export interface Denial {
  denied: 'unknown' | 'forbidden';
  message: string;
}

/** Gives the present `tokens` of app.conf. `isMissing` says that a caller's token is not among those last given. */
export type TokenSource = (isMissing: boolean) => Tokens;

/** For each role that a route asks for, the roles that have it. */
const HOLDERS: Record<Role, Role[]> = {
  ingest: ['ingest', 'admin'],
  read: ['read', 'respond', 'admin'],
  respond: ['respond', 'admin'],
  admin: ['admin'],
};

/** How long a stream may stay open after its token has been removed, or has lost its role. */
const RECHECK_MILLIS = 500;

const ADMIN: Caller = { name: BUILT_IN_CALLERS.admin, role: 'admin' };
const ANONYMOUS: Caller = { name: BUILT_IN_CALLERS.anonymous, role: 'admin' };

/** Tokens are looked up by their digest, so that the time which a look-up takes says nothing about them. */
function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64');
}

/** The config leaves a variable as it was typed where only the rule service needs it. Such a text is no secret. */
export function isUnset(token: string): boolean {
  return /\$\{.*\}/.test(token);
}

function urlOf(text: string | undefined): URL | undefined {
  return text !== undefined && URL.canParse(text) ? new URL(text) : undefined;
}

/** The token in an Authorization header. Log shippers that cannot send Bearer send it as a Basic password or an ApiKey. */
function tokensIn(authorization: string | undefined, needed: Role): string[] {
  const [, scheme = '', credentials = ''] = /^(\w+) +(\S+)$/.exec(authorization ?? '') ?? [];
  if (/^bearer$/i.test(scheme)) return [credentials];
  // Only for pushes: a browser remembers Basic credentials and attaches them to requests that other pages make.
  if (needed !== 'ingest') return [];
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
  /** What one service presents to another; undefined where they have no token to share. */
  readonly authorization: string | undefined;
  readonly privateNetwork: boolean;
  readonly #hasAdminToken: boolean;
  /** By digest: the tokens from the environment, and those of app.conf. */
  readonly #fixed = new Map<string, Caller>();
  #listed = { tokens: {} as Tokens, callers: new Map<string, Caller>() };
  #source: TokenSource;
  #hosts: string[];
  #publicOrigin: string | undefined;

  /** `isAlone` says that all of LogBuddy's services run in this process. */
  constructor(app: AppConfig, env: Environment, isAlone = false) {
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
    if ([token, pushOnly].some((text) => text && !isToken(text))) {
      throw new UserError('LOGBUDDY_TOKEN and LOGBUDDY_INGEST_TOKEN take printable ASCII with no blanks or line ends');
    }
    this.#hasAdminToken = Boolean(token);
    // Services in one process can make up their own, so that `tokens` works for them with no LOGBUDDY_TOKEN.
    const shared = token || (isAlone ? randomUUID() : undefined);
    if (pushOnly) this.#fixed.set(digest(pushOnly), { name: BUILT_IN_CALLERS.ingest, role: 'ingest' });
    if (shared) this.#fixed.set(digest(shared), ADMIN);
    this.authorization = shared && `Bearer ${shared}`;
    const fault = this.faultOf(app.tokens);
    if (fault) throw new UserError(fault);
    this.#source = () => app.tokens;

    const publicUrl = urlOf(app.publicUrl);
    this.#publicOrigin = publicUrl?.origin;
    const bound = isWildcard(app.bindHost) ? '' : app.bindHost;
    this.#hosts = [bound, app.grpcSettings.serverHost, app.ingestHost, hostOf(publicUrl), ...allowedHostsOf(env)]
      .filter(Boolean)
      .map((host) => host.toLowerCase());
  }

  /** Why these tokens cannot be put in force. */
  faultOf(tokens: Tokens): string | undefined {
    if (this.authorization || Object.keys(tokens).length === 0) return undefined;
    return 'app.conf: "tokens" needs LOGBUDDY_TOKEN set to a secret too, with which the services call each other';
  }

  /** Takes `tokens` from `source` from now on, so that a reload changes them. */
  follow(source: TokenSource): void {
    this.#source = source;
  }

  /** Who is calling, if they have the role that is `needed`. With no token set anywhere, anyone may do anything. */
  admit(authorization: string | undefined, needed: Role): Caller | Denial {
    if (!this.#isGuarded) return ANONYMOUS;
    const digests = tokensIn(authorization, needed).map(digest);
    const among = (callers: Map<string, Caller>) => digests.map((one) => callers.get(one)).find(Boolean);
    const caller = among(this.#fixed) ?? among(this.#callers(false)) ?? among(this.#callers(digests.length > 0));
    if (!caller) {
      const message = 'send the value of LOGBUDDY_TOKEN, or a token from app.conf, as "Authorization: Bearer …"';
      return { denied: 'unknown', message };
    }
    if (HOLDERS[needed].includes(caller.role)) return caller;
    const message = `this needs the role ${needed}, and the token of "${caller.name}" has the role ${caller.role}`;
    return { denied: 'forbidden', message };
  }

  /**
   * For a stream that has been admitted: calls `onDenied` once it would no longer be, as after a reload that removes its
   * token. Returns the function that ends the watch.
   */
  watch(authorization: string | undefined, needed: Role, onDenied: (denial: Denial) => void): () => void {
    // The services' own token never changes, and their streams are open for good.
    if (authorization !== undefined && authorization === this.authorization) return () => {};
    const timer = setInterval(() => {
      const caller = this.admit(authorization, needed);
      if (!('denied' in caller)) return;
      clearInterval(timer);
      onDenied(caller);
    }, RECHECK_MILLIS).unref();
    return () => clearInterval(timer);
  }

  /** Why a request looks like that of a web page elsewhere; undefined where it does not. */
  foreignCause({ host, origin, 'sec-fetch-site': site }: IncomingHttpHeaders): string | undefined {
    if (origin !== undefined && origin !== this.#publicOrigin && urlOf(origin)?.host !== host?.toLowerCase()) {
      return 'requests from another origin are refused';
    }
    // A page on another port of this machine is same-site, and as foreign as any.
    if (site === 'cross-site' || site === 'same-site') return 'requests from another site are refused';
    // After DNS rebinding, a foreign page is same-origin, and only its Host header shows it. Such a page has no token.
    const name = hostOf(urlOf(`http://${host ?? 'localhost'}`));
    if (!this.#isGuarded && !isLoopback(name) && !this.#hosts.includes(name)) {
      return 'this Host is refused: use localhost, add the name to LOGBUDDY_ALLOWED_HOSTS, or set LOGBUDDY_TOKEN';
    }
    return undefined;
  }

  get #isGuarded(): boolean {
    return this.#hasAdminToken || Object.keys(this.#source(false)).length > 0;
  }

  #callers(isMissing: boolean): Map<string, Caller> {
    const tokens = this.#source(isMissing);
    if (tokens !== this.#listed.tokens) {
      const usable = Object.entries(tokens).filter(([, { token }]) => !isUnset(token));
      const callers = new Map(usable.map(([name, { token, role }]) => [digest(token), { name, role }]));
      this.#listed = { tokens, callers };
    }
    return this.#listed.callers;
  }
}
