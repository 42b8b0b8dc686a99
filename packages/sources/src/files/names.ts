// What a file's name says about it.
import { isGzip } from './packing.ts';

const NUMBERED = /^(.+?)[._-]\d[\d._T-]*$/;
const DATED = /^(.+?)[._-]\d{4}-?\d\d-?\d\d[\d._T-]*(\.[a-z]\w*)$/i;
const INDEXED = /^(.+)\.\d{1,3}(\.[a-z]\w*)$/i;

export const unpackedName = (name: string) => (isGzip(name) ? name.slice(0, -3) : name);

/** The name before rotation: `app.log` for `app.log.1`, `app.log-20240131.gz` and `app-2024-01-31.0.log`. */
export function originalName(name: string): string {
  const plain = unpackedName(name);
  const split = DATED.exec(plain) ?? INDEXED.exec(plain);
  return split ? split[1]! + split[2]! : (NUMBERED.exec(plain)?.[1] ?? plain);
}

/** A name such as `app.1.log` may be a rotation of `app.log`, or another worker's log. */
export const isAmbiguous = (name: string) => INDEXED.test(unpackedName(name)) && !DATED.test(unpackedName(name));

/** What any rotation scheme leaves of a name: `app` for `app.log`, `app.1.log` and `app-old.log`. */
export const stemOf = (name: string) => /^.[^._-]*/s.exec(name)?.[0] ?? name;

const KUBELET = [
  /\/pods\/(?<_namespace>[^/_]+)_(?<_pod>[^/_]+)_[^/_]+\/(?<_container>[^/]+)\/\d+\.log[^/]*$/,
  /\/(?<_namespace>[^/_]+)_(?<_pod>[^/_]+)_[\da-f-]{32,36}\/(?<_container>[^/]+)\/\d+\.log[^/]*$/,
  /\/containers\/(?<_pod>[^/_]+)_(?<_namespace>[^/_]+)_(?<_container>[^/_]+)-[\da-f]+\.log$/,
  /\/(?<_pod>[^/_]+)_(?<_namespace>[^/_]+)_(?<_container>[^/_]+)-[\da-f]{64}\.log$/,
];

/** The fields that each record of this file gets. */
export function fieldsOf(path: string): Record<string, string> {
  for (const layout of KUBELET) {
    const groups = layout.exec(`/${path}`)?.groups;
    if (groups) return { _file: path, ...groups };
  }
  return { _file: path };
}
