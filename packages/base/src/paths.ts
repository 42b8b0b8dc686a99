/** Only a shell expands `~`. Taken as it stands, it names a folder that is never there, and a source would wait for ever. */
export function tildeProblem(path: string | undefined): string | undefined {
  if (!/^~(?:$|[\w.-]*\/)/.test(path ?? '')) return undefined;
  return `~ is not expanded: write the full path, or start it with \${HOME}`;
}
