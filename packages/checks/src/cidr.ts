import { BlockList, isIP } from 'node:net';
import { detach } from '@logbuddy/base';
import { LRUCache } from 'lru-cache';

type Family = 'ipv4' | 'ipv6';

function familyOf(address: string): Family | undefined {
  const version = isIP(address);
  return version === 0 ? undefined : version === 4 ? 'ipv4' : 'ipv6';
}

/** `10.0.0.0/8`, or one address. */
export function parseCidr(range: string): [address: string, prefix: number, family: Family] | undefined {
  const [, address = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(range) ?? [];
  const family = familyOf(address);
  const bits = family === 'ipv4' ? 32 : 128;
  return family && Number(prefix ?? bits) <= bits ? [address, Number(prefix ?? bits), family] : undefined;
}

const REMEMBERED = 10_000;

export function cidrTest(ranges: string[]): (text: string) => boolean {
  const list = new BlockList();
  for (const range of ranges) list.addSubnet(...parseCidr(range)!);
  // A look-up in the list costs microseconds, and logs repeat their addresses. With `maxSize` in place of `max`, the
  // cache takes no memory in advance.
  const verdicts = new LRUCache<string, boolean>({ maxSize: REMEMBERED, sizeCalculation: () => 1 });
  return (text) => {
    let verdict = verdicts.get(text);
    if (verdict === undefined) {
      const family = familyOf(text);
      if (!family) return false;
      verdict = list.check(text, family);
      verdicts.set(detach(text), verdict);
    }
    return verdict;
  };
}
