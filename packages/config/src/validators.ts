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

ajv.addSchema({ definitions, properties: FILE_SCHEMAS }, 'config');

/** Takes `{ app, ds, rule }`, each the value of that file. */
export const validateFiles = ajv.getSchema('config') as Validator;
