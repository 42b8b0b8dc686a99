import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ROOT } from './support/index.ts';

test('all manifests ask for the same version of a library, so that the bundle holds it once', () => {
  const folders = ['packages', 'services'].flatMap((top) =>
    readdirSync(`${ROOT}/${top}`).map((one) => `${top}/${one}`),
  );
  const first = new Map();
  for (const folder of ['.', ...folders]) {
    const manifest = JSON.parse(readFileSync(`${ROOT}/${folder}/package.json`, 'utf8'));
    const ranges = { ...manifest.dependencies, ...manifest.devDependencies, ...manifest.peerDependencies };
    for (const [name, range] of Object.entries(ranges)) {
      if (!first.has(name)) first.set(name, { range, folder });
      expect(range, `${name} in ${folder}, against ${first.get(name).folder}`).toBe(first.get(name).range);
    }
  }
});
