// Braces around whole paths, as in `{/var/log/a.log,/srv/b/*.{log,txt}}`. A list of locations is stored in this form.

/** The paths between the outer braces, or `location` alone if it has no such form. A backslash quotes `,`, `{` and `}`. */
export function splitAlternatives(location: string): string[] {
  const inner = /^\{(.*\/.*)\}$/s.exec(location)?.[1];
  if (inner === undefined) return [location];
  const paths = [''];
  let depth = 0;
  for (const [token, quoted] of inner.matchAll(/\\([,{}])|./gs)) {
    if (token === '{') depth++;
    if (token === '}' && --depth < 0) return [location];
    if (token === ',' && depth === 0) paths.push('');
    else paths[paths.length - 1] += quoted ?? token;
  }
  return depth === 0 && paths.length > 1 ? paths : [location];
}

export function joinAlternatives(paths: string[]): string {
  return paths.length === 1 ? paths[0]! : `{${paths.map((path) => path.replace(/[,{}]/g, '\\$&')).join(',')}}`;
}
