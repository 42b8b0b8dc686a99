// A source's `sigma` key. Every config load needs this schema, so it imports nothing else of the package.
import { Dictionary, List, OneOf, type Static, Strict, type TObject, Type } from '@logbuddy/base';

export const SIGMA_LEVELS = ['informational', 'low', 'medium', 'high', 'critical'] as const;

const Name = () => Type.Optional(Type.String({ minLength: 1 }));

export const sigmaSettings = {
  logsource: Strict({ product: Name(), category: Name(), service: Name() }, { description: 'What this source is' }),
  fields: Dictionary(Type.String({ minLength: 1 }), {
    default: {},
    description: "A rule's name for a field, to this log's",
  }),
  minLevel: Type.Optional(OneOf(SIGMA_LEVELS, { description: 'Rules of a lower level are not run' })),
  exclude: List(Type.String(), { default: [], description: 'The ids, titles or tags of rules that are not run' }),
  placeholders: Dictionary(List(Type.String()), { default: {}, description: 'The values of each %name% under expand' }),
};
export type SigmaSettings = Static<TObject<typeof sigmaSettings>>;
