/** What a consumer group has given one of a source's readers. */
export interface Share {
  parts: string[];
  /** Those of all its readers together. */
  all: string[];
}
