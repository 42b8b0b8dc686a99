import { VERSION_1 } from './migrations/1.ts';
import { AUDIT } from './migrations/2-audit.ts';
import { INCIDENTS } from './migrations/2-incidents.ts';
import { STREAMS } from './migrations/2-streams.ts';
import { TALLIES } from './migrations/2-tallies.ts';

/**
 * The i-th script takes a store from format version i to i + 1. A released script never changes. The version also
 * covers what the tables hold: positions, and the engine's snapshot and journal. PostgreSQL runs the same scripts,
 * with its own names for the types, and then those of postgres/migrations.ts.
 */
export const MIGRATIONS = [
  VERSION_1,
  [INCIDENTS, AUDIT, STREAMS, TALLIES].join(''),
  // Version 3 changes no table. A snapshot may have a `count` alert with a `measure`, which version 2 would misread.
  '',
];
