/**
 * The fault of a path that starts with `~`. Only a shell expands that, so a source would wait for ever for a folder
 * that never exists.
 */
export function tildeProblem(path: string | undefined): string | undefined {
  if (!/^~(?:$|[\w.-]*\/)/.test(path ?? '')) return undefined;
  return `~ is not expanded: write the full path, or start it with \${HOME}`;
}
