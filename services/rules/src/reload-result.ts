export interface ReloadResult {
  /** With any of these, the old config runs on. */
  faults: string[];
  warnings: string[];
}
