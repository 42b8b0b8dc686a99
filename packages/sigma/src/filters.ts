// Sigma's filters, which keep events from matching several rules at once.
import type { Check } from '@logbuddy/checks';
import { RuleFault } from '@logbuddy/rule-files';
import { compileDetection, holdsWithoutSelections } from './detection.ts';
import { differences, type Logsource, logsourceOf } from './logsource.ts';
import type { SigmaSettings } from './settings.ts';
import { type Mapping, mappingAt, textsAt } from './yaml.ts';

export interface Filter {
  /** The ids and names of the rules that it is for; none where it is for all. */
  names: string[];
  logsource: Logsource;
  appliesTo(names: string[], logsource: Logsource): boolean;
  /** Holds for the events that may still match. */
  keeps: Check;
  size: number;
}

export function compileFilter(document: Mapping, settings: SigmaSettings, charge: (size: number) => void): Filter {
  const filter = mappingAt(document, 'filter');
  if (filter.rules === undefined) throw new RuleFault('it needs "rules"');
  const rules = new Set(textsAt(filter, 'rules'));
  const isForAll = rules.size === 0 || filter.rules === 'any';
  const own = logsourceOf(mappingAt(document, 'logsource'));
  const { check, size } = compileDetection(filter, settings, charge, ['rules']);
  // The specification writes `condition: selection` to drop those events, and other tools take `not selection` for that.
  const isNegated = holdsWithoutSelections(filter, ['rules']);
  return {
    names: isForAll ? [] : [...rules],
    logsource: own,
    appliesTo: (names, logsource) =>
      (isForAll || names.some((name) => rules.has(name))) && differences(own, logsource).length === 0,
    size,
    keeps: isNegated ? check : { not: check },
  };
}
