import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { ROOT } from './lab.mjs';

// As an editor does, it changes nothing and knows none of the loader's keywords. The two here are editors' own.
const ajv = new Ajv({ strictTypes: false, allErrors: true, keywords: ['patternErrorMessage', 'doNotSuggest'] });
for (const name of readdirSync(`${ROOT}/schemas`))
  ajv.addSchema(JSON.parse(readFileSync(`${ROOT}/schemas/${name}`, 'utf8')), name);

/** What the published schema of this name finds wrong with a value. */
export function schemaFaults(name, value) {
  return ajv.validate(`${name}.json`, value)
    ? []
    : ajv.errors.map(({ instancePath, message }) => `${instancePath} ${message}`);
}
