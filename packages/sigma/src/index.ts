// Compiles Sigma rules (specification 2.1.0) for one source, to the checks and alerts that a config could also spell out.
import { allOf } from '@logbuddy/checks';
import { type ImportedRules, type LeftOutRule, type RuleDocument, RuleFault } from '@logbuddy/rule-files';
import { compileDetection } from './detection.ts';
import { compileFilter } from './filters.ts';
import { logsourceOf, scopesIn } from './logsource.ts';
import { alertOf, headingOf, isWanted, originOf } from './rule.ts';
import type { SigmaSettings } from './settings.ts';
import { mappingAt } from './yaml.ts';

export function compileSigma(documents: RuleDocument[], settings: SigmaSettings): ImportedRules {
  const leftOut: LeftOutRule[] = [];
  /** What `compile` gives for each document. One for which it throws a `RuleFault` is left out. */
  function compileEach<T>(some: RuleDocument[], compile: (document: RuleDocument) => T | undefined): T[] {
    return some.flatMap((document) => {
      try {
        return compile(document) ?? [];
      } catch (error) {
        if (!(error instanceof RuleFault)) throw error;
        leftOut.push({ ...originOf(document), reason: error.message });
        return [];
      }
    });
  }

  const filters = compileEach(
    documents.filter(({ value }) => value.filter),
    ({ value }) => compileFilter(value, settings),
  );
  const scopeOf = scopesIn(settings);
  const alerts = compileEach(
    documents.filter(({ value }) => !value.filter),
    (document) => {
      const { value } = document;
      if (value.action) throw new RuleFault('"action" is from Sigma 1: write each rule in full');
      const logsource = logsourceOf(mappingAt(value, 'logsource'));
      const scope = scopeOf(logsource);
      const heading = scope && headingOf(document);
      if (!heading || !isWanted(heading, settings)) return undefined;
      const kept = filters.filter((filter) => filter.appliesTo(heading.names, logsource)).map(({ keeps }) => keeps);
      const check = allOf([...scope, compileDetection(mappingAt(value, 'detection'), settings), ...kept]);
      return alertOf(heading, {
        requiredRules: [{ check: { ...check, name: heading.title } }],
        summary: `{{alertName}}${heading.author ? ', a Sigma rule by {{labels.author}}' : ''}`,
      });
    },
  );
  return { alerts, leftOut };
}
