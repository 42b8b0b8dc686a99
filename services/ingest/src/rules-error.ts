/** A failed call to the rule service, or an epoch that it did not take. */
export class RulesError extends Error {
  /** The token was refused, because the source has a new reader or plan, or is gone. */
  readonly isStale: boolean;

  constructor(message: string, isStale: boolean) {
    super(message);
    this.isStale = isStale;
  }
}
