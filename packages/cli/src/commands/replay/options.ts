import type { GlobalOptions } from '../../config.ts';

export interface ReplayOptions extends GlobalOptions {
  source?: string;
  json?: boolean;
  until?: number;
  follow?: boolean;
  against?: string;
  maxNew?: number;
}
