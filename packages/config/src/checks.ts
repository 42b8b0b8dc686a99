import { type Fault, isObject, under } from '@logbuddy/base';
import { type Check, CheckResolver, type Resolved, type WrittenCheck } from '@logbuddy/checks';
import type { Path, Tree } from './document.ts';

/** Where a config has checks. `*` is every key or item. */
const IN_RULES = 'rule.rules.*.check';
const ELSEWHERE = [
  'ds.dataSources.*.alertData.*.requiredRules.*.check',
  'ds.dataSources.*.logFormat.levelRules.*.when',
  ...['when', 'stages.*.where', 'stages.*.if'].map((place) => `ds.dataSources.*.logFormat.pipelines.*.${place}`),
];

/** Takes the place of a check that uses a faulty rule, so that only that rule's fault is reported. */
const STAND_IN: Check = { field: 'plainText', exists: true };

/** A place in the config: `parent[path.at(-1)]`. */
interface Site {
  parent: Tree;
  path: Path;
}

/** Replaces each query and each `{rule: NAME}` with the check that it stands for. `misfits` are the schema's faults. */
export function resolveChecks(files: object, misfits: Fault[]): Fault[] {
  const unfit = new Set(misfits.flatMap(({ path }) => path.map((_, i) => JSON.stringify(path.slice(0, i + 1)))));
  const writtenAt = ({ parent, path }: Site) =>
    unfit.has(JSON.stringify(path)) ? undefined : (parent[path.at(-1)!] as WrittenCheck | undefined);
  const rules = sitesOf(files, IN_RULES.split('.'));
  const resolver = new CheckResolver(new Map(rules.map((site) => [String(site.path[2]), writtenAt(site)])));
  const replace = (site: Site, resolve: (written: WrittenCheck) => Resolved) => {
    const written = writtenAt(site);
    if (written === undefined) return [];
    const { check = STAND_IN, faults } = resolve(written);
    site.parent[site.path.at(-1)!] = check;
    return under(site.path, faults);
  };
  return [
    ...rules.flatMap((site) => replace(site, () => resolver.rule(String(site.path[2])))),
    ...ELSEWHERE.flatMap((places) => sitesOf(files, places.split('.'))).flatMap((site) =>
      replace(site, (written) => resolver.check(written)),
    ),
  ];
}

function sitesOf(node: unknown, [step, ...rest]: string[], above: Path = []): Site[] {
  if (!isObject(node) && !Array.isArray(node)) return [];
  const parent = node as Tree;
  return (step === '*' ? Object.keys(parent) : [step!]).flatMap((key) =>
    rest.length === 0 ? { parent, path: [...above, key] } : sitesOf(parent[key], rest, [...above, key]),
  );
}
