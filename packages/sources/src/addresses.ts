/** `scheme://host:port`, where the scheme and the port may be left out. An IPv6 host is in brackets. */
export function parseAddress(text: string): { scheme?: string; host: string; port?: number } | undefined {
  const [, scheme, bracketed, host = bracketed, port] =
    /^(?:(\w+):\/\/)?(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?\/?$/.exec(text.toLowerCase()) ?? [];
  if (!host || Number(port) < 1 || Number(port) > 65_535) return undefined;
  return { scheme, host, port: port === undefined ? undefined : Number(port) };
}

/** Throws unless it is a URL with one of these schemes. Its text is never repeated, since it may hold a password. */
export function checkUrl(text: string, schemes: string[]): void {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url && /:\d+,/.test(text)) throw new Error('the address must name one host, and not a list');
  if (!url?.hostname || !schemes.includes(url.protocol.slice(0, -1))) {
    throw new Error(`the address must be a URL that starts with ${schemes.map((name) => `${name}://`).join(' or ')}`);
  }
  if (url.username || url.password || url.search) throw new Error('the address must have no user, password or query');
}
