/** Where a rule is written. */
export interface RuleOrigin {
  /** Relative to the config folder, where it lies inside. */
  file: string;
  line: number;
  /** Its name; absent where it has none, or the file cannot be read. */
  rule?: string;
}

/** A rule that cannot be run rightly, and so is not run. */
export interface LeftOutRule extends RuleOrigin {
  reason: string;
}

export interface ImportedAlert extends RuleOrigin {
  /** Its key among the source's alerts. State is kept under it, so it should outlast edits of the rule. */
  key: string;
  /** An alert as it is written in ds.conf. Its checks are plain ones, whose regexes are known to compile. */
  alert: { alertName: string; requiredRules: object[] } & Record<string, unknown>;
  /** What the source's `logFormat.pipelines` must have for it. */
  pipelines?: Record<string, object>;
  warnings?: string[];
}

export interface ImportedRules {
  /** They may share a name. One whose name another format or the config has taken is renamed. */
  alerts: ImportedAlert[];
  leftOut: LeftOutRule[];
  /** The source's `logFormat.labels`. */
  labels?: Record<string, string>;
}

/** Thrown while one rule is compiled. The message is the reason why it is left out. */
export class RuleFault extends Error {}
