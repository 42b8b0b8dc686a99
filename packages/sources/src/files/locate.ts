// The second step of a scan: finds each known part by its inode, and checks that the content is still the same.
import { cannotRead, type FileInfo, isMissing, realPath, unchanged } from './disk.ts';
import { Handle } from './handle.ts';
import { isGzip } from './packing.ts';
import { type FilePart, QUIET_MILLIS } from './part.ts';
import { familyKey, type Parts } from './parts.ts';
import type { Survey } from './survey.ts';

/** For this long after a part's file has vanished, a new file of any name may be taken as its copy. */
export const COPY_MILLIS = 1000;

/**
 * Whether the part went missing only just now. A scan can race a rotation and miss a file, so the next scan counts too.
 */
export function justMissed({ missing }: FilePart, scan: number, at: number): boolean {
  return missing !== undefined && (scan <= missing.scan + 1 || at <= missing.at + COPY_MILLIS);
}

export async function locate(parts: Parts, survey: Survey): Promise<void> {
  const lost: FilePart[] = [];
  for (const part of parts.byName.values()) {
    if (part.handle) track(part, parts, survey);
    if (part.found && !unchanged(part.verified, part.found)) await verify(part, parts);
    if (!part.handle && part.pending !== 'gone') lost.push(part);
  }
  // Positions of different ages can claim the same inode. The one that has read furthest is tried first.
  lost.sort((a, b) => b.position.offset - a.position.offset || b.position.head[0] - a.position.head[0]);
  for (const part of lost) {
    if (await reclaim(part, survey.withInodeOf(part), parts)) continue;
    if (survey.disk.errors.has(part.real)) part.missing = { at: parts.now, scan: parts.scan };
    else if (parts.scan <= part.missing!.scan + 1) await reclaim(part, survey.search(part), parts);
  }
}

/** Follows a part's file to where it is now. A file that no path leads to is read through its descriptor until it is quiet. */
function track(part: FilePart, parts: Parts, survey: Survey): void {
  const handle = part.handle!;
  const isIt = (found: FileInfo | undefined) => found?.key === handle.key;
  let found = survey.files.get(handle.key) ?? [survey.disk.file(part.real)].find(isIt);
  if (!found && survey.disk.errors.has(part.real)) return;
  if (!found && (!part.missing || parts.scan <= part.missing.scan + 1)) found = survey.search(part).find(isIt);
  if (found && isInodeReused(found, part)) {
    parts.detach(part);
    parts.miss(part);
  } else if (found) {
    parts.place(part, found);
  } else {
    parts.miss(part);
    const open = handle.stat();
    const quiet = open && unchanged(part.found, open) && parts.now - part.activeAt >= QUIET_MILLIS;
    if (!open || (quiet && (part.lag === 0 || part.error))) {
      parts.detach(part);
    } else {
      handle.pinned = true;
      part.found = open;
      part.deleted = open.deleted;
    }
  }
}

/**
 * Whether the inode number has been reused for another file. For a plain file under the same name, `verify` decides by
 * content.
 */
function isInodeReused(found: FileInfo, { handle, found: before }: FilePart): boolean {
  if (isGzip(found.path) !== handle!.gzip) return true;
  return found.born !== before!.born && (handle!.gzip || found.path !== handle!.path);
}

/** Checks that the part's file still holds it. */
export async function verify(part: FilePart, parts: Parts): Promise<boolean> {
  const found = part.found!;
  if (!unchanged(part.verified, found)) {
    part.activeAt = parts.now;
    part.error = undefined;
    if (found.size <= (part.verified?.size ?? 0)) part.handle!.rewind();
  }
  try {
    if (await part.isIn(part.handle!)) part.verified = found;
    else parts.truncate(part);
  } catch (error) {
    if (!isMissing(error)) part.error = cannotRead(found.path, error);
  }
  return part.verified === found;
}

/** Reattaches a lost part to one of the files that have its inode number, if that file still holds its content. */
async function reclaim(part: FilePart, candidates: FileInfo[], parts: Parts): Promise<boolean> {
  for (const found of candidates) {
    if (parts.byKey.has(found.key) || found.key === part.truncatedKey) continue;
    if (isGzip(found.path) !== isGzip(part.real) && isGzip(found.path) !== isGzip(part.position.path)) continue;
    // Inode numbers are reused. So the birth time must match too, unless the content can be checked, the name is one
    // of this log's, and the part went missing only just now.
    const checkable = part.empty ? found.path === part.position.path : !isGzip(found.path);
    const related = found.path === part.position.path || familyKey(realPath(found.path)) === familyKey(part.home);
    const likely = checkable && related && justMissed(part, parts.scan, parts.now);
    if (!likely && found.born !== part.position.born) continue;
    const handle = new Handle(found);
    let verified: FileInfo | undefined;
    try {
      if (!(await part.isIn(handle))) {
        handle.close();
        if (found.path === part.position.path || found.path === part.real) part.truncatedKey = found.key;
        continue;
      }
      verified = found;
    } catch {
      // The file cannot be read. The part is attached to it anyway, and `verify` reports the error.
    }
    part.ending = false;
    parts.attach(part, handle, found);
    part.verified = verified;
    if (!verified) await verify(part, parts);
    return true;
  }
  return false;
}
