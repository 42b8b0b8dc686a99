import { readdirSync, readFileSync } from 'node:fs';

/** The licences and notices of the libraries that these input files of a bundle belong to. */
export function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const byText = new Map();
  for (const folder of folders) {
    const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file));
    if (files.length === 0 && !license) throw new Error(`${name} is bundled, and names no licence`);
    const text =
      files.map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim()).join('\n\n') ||
      `Under the ${license} licence${author ? `, by ${author.name ?? author}` : ''}. Its package holds no copy of the text.`;
    byText.set(text, [...(byText.get(text) ?? []), `${name} ${version}`]);
  }
  const parts = [...byText].map(([text, names]) => `${names.sort().join('\n')}\n\n${text}\n`).sort();
  return ['This folder holds code of these libraries.\n', ...parts].join(`\n${'='.repeat(80)}\n`);
}
