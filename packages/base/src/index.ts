export * from './duration.ts';
export * from './errors.ts';
export * from './schema.ts';
export * from './text.ts';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json | undefined };
