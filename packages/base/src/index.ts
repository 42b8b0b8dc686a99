export * from './bytes.ts';
export * from './duration.ts';
export * from './errors.ts';
export * from './heap.ts';
export * from './hosts.ts';
export * from './install.ts';
export * from './instant.ts';
export * from './losses.ts';
export * from './paths.ts';
export * from './remembering.ts';
export * from './rest.ts';
export * from './rows.ts';
export * from './schema.ts';
export * from './search.ts';
export * from './text.ts';
export * from './waiting.ts';
export * from './wasm.ts';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json | undefined };
