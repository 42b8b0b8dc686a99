import { fileText } from './files/platform.ts';
import type { Platform } from './source.ts';

// biome-ignore lint/suspicious/noExplicitAny: each platform has options of its own
export const PLATFORMS: Record<string, Platform<any>> = {
  FILE_TEXT: fileText,
};
