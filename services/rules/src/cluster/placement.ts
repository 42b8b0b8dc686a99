// Who should do what. Every member works this out from the same rows, and so comes to the same result.
import { createHash } from 'node:crypto';

export interface Candidate {
  id: string;
  /** The sources in its config, and those that only the store still has. */
  sources: string[];
  retired: string[];
}

/**
 * Gives each source a rule service. Sources stay with their holders unless that is uneven by more than one. While
 * configs differ, a source goes only to a member that has it, so that nobody takes a new source for a removed one.
 */
export function placeSources(members: Candidate[], holderOf: (source: string) => string | undefined) {
  const eligible = new Map<string, string[]>();
  const note = (source: string, id: string) => eligible.set(source, [...(eligible.get(source) ?? []), id]);
  for (const { id, sources } of members) for (const source of sources) note(source, id);
  const active = [...eligible.keys()].sort();

  const places = new Map<string, string>();
  const loads = new Map(members.map(({ id }) => [id, 0]));
  const put = (source: string, id: string) => {
    const from = places.get(source);
    if (from !== undefined) loads.set(from, loads.get(from)! - 1);
    loads.set(id, loads.get(id)! + 1);
    places.set(source, id);
  };
  const idlest = (source: string) => eligible.get(source)!.reduce((a, b) => (loads.get(b)! < loads.get(a)! ? b : a));
  for (const source of active) if (eligible.get(source)!.includes(holderOf(source)!)) put(source, holderOf(source)!);
  for (const source of active) if (!places.has(source)) put(source, idlest(source));
  for (let moved = true; moved; ) {
    moved = false;
    for (const source of active) {
      if (loads.get(places.get(source)!)! - loads.get(idlest(source))! <= 1) continue;
      put(source, idlest(source));
      moved = true;
    }
  }

  // Somebody must resolve the alerts of a source that no config has any more.
  for (const { id, retired } of members) {
    for (const source of retired)
      if (!eligible.has(source) && (!places.has(source) || holderOf(source) === id)) places.set(source, id);
  }
  return places;
}

/** The same reader whoever asks. Of many sources, only those move that a reader's coming or going must move. */
export function preferredReader(source: string, readers: string[]): string | undefined {
  const rank = (reader: string) => createHash('sha256').update(`${reader}\n${source}`).digest().readUInt32BE();
  return readers.toSorted((a, b) => rank(a) - rank(b))[0];
}
