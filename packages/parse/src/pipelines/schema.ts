// A pipeline works out labels from an entry's line in stages, for the rules that ask for them. No other rule sees them.
import { Dictionary, List, Pattern, type Static, Strict, Type } from '@logbuddy/base';
import { CheckSchema } from '@logbuddy/checks';
import { CONVERTED } from './conversions.ts';

const { Optional } = Type;
const Texts = (description: string) => Optional(Dictionary(Type.String(), { description }));
const Labels = (description: string) => Optional(List(Type.String({ minLength: 1 }), { description }));
const Step = Type.Unsafe<string | number>({ type: ['string', 'integer'] });

const actions = {
  json: Optional(Dictionary(List(Step), { description: 'Label to the keys that lead to it. With none, every value' })),
  logfmt: Texts('Label to its key. With none, every pair'),
  regexp: Optional(Pattern({ description: 'Its named groups become labels' })),
  pattern: Optional(Type.String({ description: 'Text with captures, such as <ip> - <_> "<method> <path>' })),
  unpack: Optional(Type.Boolean({ description: "Takes the labels and the line out of Promtail's packed JSON" })),
  decolorize: Optional(Type.Boolean({ description: 'Removes colour codes from the line' })),
  where: Optional(CheckSchema),
  line: Optional(Type.String({ description: 'A template for the line that later stages read' })),
  set: Texts('Label to a template'),
  rename: Texts('New label to old label'),
  keep: Labels('Every other label is removed'),
  drop: Labels('These labels are removed'),
  value: Optional(Type.String({ pattern: CONVERTED.source, description: 'such as number(ms) or duration(took)' })),
};
export const ACTIONS = Object.keys(actions) as (keyof typeof actions)[];

const StageSchema = Strict({
  ...actions,
  if: Optional(CheckSchema),
  strict: Optional(Type.Boolean({ description: 'For logfmt: a malformed pair is an error' })),
});
export type Stage = Static<typeof StageSchema>;

export const PipelineSchema = Strict({ when: Optional(CheckSchema), stages: Type.Array(StageSchema) });
export type Pipeline = Static<typeof PipelineSchema>;
