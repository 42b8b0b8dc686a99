// Loaded once a rule service says that it is in a cluster.

export { ClusterView } from './cluster-view.ts';
export { relay } from './relay.ts';
