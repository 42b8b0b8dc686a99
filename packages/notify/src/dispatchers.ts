// Which connections a request takes: straight to its host, or through the proxy that the environment names.
import { isLoopback } from '@logbuddy/base';
import type { Dispatcher } from 'undici';

let direct: Promise<Dispatcher> | undefined;
let proxied: Promise<Dispatcher> | undefined;

/** As for curl, the lower-case name comes first, and a value with no scheme is an http:// address. */
function proxyIn(name: string): string {
  const value = process.env[name.toLowerCase()] || process.env[name] || '';
  const url = value === '' || value.includes('://') ? value : `http://${value}`;
  // The value may hold a password, which the error of `new URL` would repeat.
  if (url && !URL.canParse(url)) throw new Error(`${name} is not a URL such as http://proxy:3128`);
  return url;
}

/** undici loads with the first request, so that a service which sends nothing does not pay for it. */
export function dispatcherFor({ hostname }: URL): Promise<Dispatcher> {
  if (isLoopback(hostname) || /^\[::1\]$|\.localhost$/.test(hostname)) {
    direct ??= import('undici').then(({ default: { Agent } }) => new Agent());
    return direct;
  }
  proxied ??= import('undici').then(({ default: { EnvHttpProxyAgent } }) => {
    // Most proxies allow a tunnel only to port 443, so a plain HTTP request is handed to the proxy itself.
    const options = { httpProxy: proxyIn('HTTP_PROXY'), httpsProxy: proxyIn('HTTPS_PROXY'), proxyTunnel: false };
    return new EnvHttpProxyAgent(options);
  });
  return proxied;
}
