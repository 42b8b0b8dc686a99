import { readFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { endianness } from 'node:os';

/** The columns of a row of /proc/net/udp that matter here. */
const [LOCAL_ADDRESS, DROPS] = [1, 12];

/** An address as the hexadecimal digits of its bytes. */
function digitsOf(address: string): string {
  if (!address.includes(':')) return Buffer.from(address.split('.').map(Number)).toString('hex');
  // A URL spells an IPv6 address in one way, with no IPv4 part.
  const halves = new URL(`http://[${address.split('%')[0]}]`).hostname.slice(1, -1).split('::');
  const [head = '', tail = ''] = halves.map((half) => half.replace(/(\w+):?/g, (_, group) => group.padStart(4, '0')));
  return head.padEnd(32 - tail.length, '0') + tail;
}

/** The count in `table`, which is the text of /proc/net/udp or udp6, for the socket that is bound to this address. */
export function dropsIn(table: string, { address, port }: Omit<AddressInfo, 'family'>): number | undefined {
  const bytes = Buffer.from(digitsOf(address), 'hex');
  // The kernel prints each four bytes of the address as a number.
  if (endianness() === 'LE') bytes.swap32();
  const local = `${bytes.toString('hex')}:${port.toString(16).padStart(4, '0')}`.toUpperCase();
  const rows = table.split('\n').filter((row) => row.includes(local));
  const own = rows.map((row) => row.trim().split(/\s+/)).find((columns) => columns[LOCAL_ADDRESS] === local);
  return own && Number(own[DROPS]);
}

/** How many datagrams the kernel has dropped at a socket since it was bound; undefined where the system does not tell. */
export async function kernelDrops(bound: AddressInfo): Promise<number | undefined> {
  const table = await readFile(`/proc/net/udp${bound.family === 'IPv6' ? 6 : ''}`, 'latin1').catch(() => '');
  return dropsIn(table, bound);
}
