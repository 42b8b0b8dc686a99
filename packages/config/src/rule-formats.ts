// The formats of rule files that a source can run as they are. A new one is a package, and one row in this table.
import { List, Strict, type TSchema, Type } from '@logbuddy/base';
import { type SharedAlertKeys, sharedAlertKeys } from '@logbuddy/engine';
import { lokiSettings } from '@logbuddy/loki/settings';
import type { ImportedRules, RuleDocument } from '@logbuddy/rule-files';
import { sigmaSettings } from '@logbuddy/sigma/settings';

export interface RuleFormat {
  description: string;
  /** Its own keys. One that an alert also has, such as `labels`, is then not passed on to the alerts. */
  settings: Record<string, TSchema>;
  /** `takesLabels`: the source's lines can have stream labels that these settings do not give. */
  load(): Promise<(documents: RuleDocument[], settings: never, takesLabels: boolean) => ImportedRules>;
}

/** By the key under which a source names the files. */
export const RULE_FORMATS = {
  sigma: {
    description: 'Sigma rules to run on this source',
    settings: sigmaSettings,
    load: async () => (await import('@logbuddy/sigma')).compileSigma,
  },
  lokiRules: {
    description: "Rule files of Loki's ruler to run on this source",
    settings: lokiSettings,
    load: async () => (await import('@logbuddy/loki')).compileLoki,
  },
} satisfies Record<string, RuleFormat>;
export type RuleFormatKey = keyof typeof RULE_FORMATS;

const common = {
  rules: List(Type.String({ minLength: 1 }), { minItems: 1, description: 'Files, folders or globs' }),
  ...sharedAlertKeys,
};
export type RuleFiles = SharedAlertKeys & { rules: string[] };

export const ruleFormatKeys = Object.fromEntries(
  Object.entries(RULE_FORMATS).map(([key, { description, settings }]) => [
    key,
    Type.Optional(Strict({ ...common, ...settings }, { description })),
  ]),
);

/** The rule files that a source names, each with the keys that all of their alerts are to have. */
export function ruleFilesOf(source: Partial<Record<RuleFormatKey, RuleFiles>>) {
  return (Object.keys(RULE_FORMATS) as RuleFormatKey[]).flatMap((key) => {
    const settings = source[key];
    if (!settings) return [];
    const isShared = (name: string) => name in sharedAlertKeys && !(name in RULE_FORMATS[key].settings);
    const shared: SharedAlertKeys = Object.fromEntries(Object.entries(settings).filter(([name]) => isShared(name)));
    return [{ key, settings, shared }];
  });
}
