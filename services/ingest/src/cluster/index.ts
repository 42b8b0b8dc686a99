// Loaded once a rule service says that it is in a cluster.
export { relay } from './relay.ts';
export { Roster } from './roster.ts';
