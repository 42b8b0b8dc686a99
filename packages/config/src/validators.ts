import { _, Ajv, type ErrorObject } from 'ajv';
import { KEYWORDS, type KeywordContext } from './keywords.ts';
import { definitions, FILE_SCHEMAS } from './schemas.ts';

// Compiling the schemas takes longer than all the rest of a start, so the build replaces this module with the code
// that ajv generates for `validateFiles`.

export interface Validator {
  (this: KeywordContext, value: object): boolean;
  errors?: ErrorObject[] | null;
}

export const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  useDefaults: true,
  coerceTypes: 'array',
  passContext: true,
  strict: false,
  inlineRefs: false,
  code: { source: true, esm: true },
});

for (const keyword of Object.keys(KEYWORDS)) {
  ajv.addKeyword({
    keyword,
    type: ['string', 'number'],
    error: { message: ({ params }) => _`${params.problem}` },
    code(context) {
      const { parentData, parentDataProperty } = context.it;
      const call = _`this.load(${keyword}, ${context.schemaCode}, ${parentData}, ${parentDataProperty})`;
      const problem = context.gen.const('problem', call);
      context.setParams({ problem });
      context.fail(_`${problem} !== undefined`);
    },
  });
}

// Each variant becomes a function of its own, which V8 compiles only if a config uses it.
const variants: unknown[] = [];
const schema = JSON.parse(JSON.stringify({ definitions, properties: FILE_SCHEMAS }), (key, value) =>
  key === 'then' ? { $ref: `#/definitions/${variants.push(value) - 1}` } : value,
);
Object.assign(schema.definitions, variants);
ajv.addSchema(schema, 'config');

/** Takes `{ app, ds, rule }`, each the value of that file. */
export const validateFiles = ajv.getSchema('config') as Validator;
