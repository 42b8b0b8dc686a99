// Recognises copies of followed content, as `copytruncate` and gzip make them. A copy exists beside its original for a
// while, and must not be read then. Once the original is truncated or deleted, its part continues in the copy.
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { append } from '@logbuddy/base';
import type { FileInfo } from './disk.ts';
import { Handle } from './handle.ts';
import { COPY_MILLIS, justMissed, verify } from './locate.ts';
import { isAmbiguous, originalName, stemOf, unpackedName } from './names.ts';
import { FINGERPRINT_BYTES, type FilePart } from './part.ts';
import { type Family, familyKey, type Parts } from './parts.ts';
import type { Survey } from './survey.ts';
import type { UnknownFile } from './unknown-file.ts';

/** A copy may be synced to disk before its original is truncated. So the wait for that grows with the copy's size. */
const SYNCED_BYTES_PER_MILLI = 10_000;
/** Bounds the comparisons for each file, where thousands of files share a name pattern or their content. */
const MAX_COMPARED = 16;

const plainFirst = (a: UnknownFile, b: UnknownFile) => Number(a.handle.gzip) - Number(b.handle.gzip);
const largestFirst = (a: UnknownFile, b: UnknownFile) => plainFirst(a, b) || b.found.size - a.found.size;
const newestFirst = (a: UnknownFile, b: UnknownFile) => b.found.modified - a.found.modified || plainFirst(a, b);

/** Finds the parts that start as a file does, without going through all of them for each file. */
class Heads {
  readonly #byLength = new Map<number, Map<number, FilePart[]>>();

  constructor(parts: Iterable<FilePart>) {
    for (const part of parts) {
      const [length, sum] = part.position.head;
      if (length === 0) continue;
      if (!this.#byLength.has(length)) this.#byLength.set(length, new Map());
      append(this.#byLength.get(length)!, sum, part);
    }
  }

  *candidates(head: Buffer): Generator<FilePart> {
    for (const [length, bySum] of this.#byLength) {
      if (length <= head.length) yield* bySum.get(crc32(head.subarray(0, length))) ?? [];
    }
  }
}

/** One scan's comparisons of the unknown files with the parts. */
export class Copies {
  readonly #parts: Parts;
  readonly #survey: Survey;
  readonly #isToBeRead: (key: string) => boolean;
  #heads: Heads | undefined;

  /** `isToBeRead` says whether the unknown file with this key is one that the source should read. */
  constructor(parts: Parts, survey: Survey, isToBeRead: (key: string) => boolean) {
    this.#parts = parts;
    this.#survey = survey;
    this.#isToBeRead = isToBeRead;
  }

  /** For each part whose file is truncated or gone, looks for a copy among `waiting`, and hands both to `adopt`. */
  async findForLostParts(
    waiting: Iterable<UnknownFile>,
    adopt: (copy: UnknownFile, part: FilePart) => void,
  ): Promise<void> {
    const lost = new Set<FilePart>();
    for (const part of this.#parts.byName.values()) {
      if ((!part.handle || (part.deleted && part.lag === 0)) && !part.empty && part.pending !== 'gone') lost.add(part);
    }
    if (lost.size === 0) return;
    const heads = new Heads(lost);
    const files = new Set(waiting);
    // The passes go from the surest match to the least sure: a rotation of the same log that holds all that was read,
    // then any file that does, then a rotation that ends before the part's offset.
    for (const pass of ['relative', 'any', 'short']) {
      for (const file of [...files].sort(pass === 'short' ? newestFirst : largestFirst)) {
        await file.attempt(async () => {
          for (const part of this.#withSameHead(file, pass === 'relative' ? undefined : heads)) {
            if (!lost.has(part) || !this.#mayContinue(part, file)) continue;
            const verdict = await part.compareTail(file.handle);
            if (verdict === 'other') continue;
            if (verdict === 'short') {
              if (pass !== 'short' || !(await this.#isEarlyCopy(part, file))) continue;
              await part.jump(file.handle, await file.handle.length());
            }
            adopt(file, part);
            files.delete(file);
            lost.delete(part);
            return;
          }
        });
      }
    }
  }

  /** Whether the file may be a copy whose original is yet to be truncated or deleted, so that it must not be started. */
  async mustWait(file: UnknownFile): Promise<boolean> {
    const { found, handle } = file;
    const { now, scan, wallTime } = this.#parts;
    const patience = found.size / SYNCED_BYTES_PER_MILLI + COPY_MILLIS;
    if (file.skippedBytes && wallTime - found.modified > patience) return false;
    file.besideOriginal = await this.#isBesideOriginal(file);
    if (file.besideOriginal) return true;
    // A new file waits for at least one more scan, which is the one that would see its original truncated.
    const young = now - file.copyingAt < patience || scan === file.scan;
    if (handle.gzip && young && file.head.length === 0) return true;
    this.#heads ??= new Heads(this.#parts.byName.values());
    let compared = 0;
    for (const part of this.#withSameHead(file, this.#heads)) {
      if (++compared > 2 * MAX_COMPARED) break;
      if (!part.handle && !this.#mayContinue(part, file)) continue;
      file.originalSize ??= part.found?.size;
      if (young || (part.deleted && (handle.gzip || part.lag > 0))) {
        part.awaitedInScan = scan;
        return true;
      }
      if (!part.handle || (found.matched && !this.#isRelative(part, file))) continue;
      if (await this.#isLostSinceLocated(part)) return true;
      file.backup = !found.matched && (await file.isPrefixOf(part.handle));
      if (file.backup) return true;
    }
    return false;
  }

  /** The log that the file is named as a rotation of, if any of its parts is known. */
  familyOf({ found, real }: UnknownFile): Family | undefined {
    return this.#survey.rotationOf.get(found.key) ?? this.#parts.families.get(familyKey(real));
  }

  /** The parts of the same log: of very many, only the latest. */
  relatives(file: UnknownFile): FilePart[] {
    const { parts = [], current } = this.familyOf(file) ?? {};
    return parts.length <= MAX_COMPARED ? parts : parts.slice(-MAX_COMPARED).concat(current ?? []);
  }

  /**
   * Whether the file is named after another that the source reads, and holds nothing but the start of that one. This has no
   * time limit, as any time may pass between logrotate's steps.
   */
  async #isBesideOriginal(file: UnknownFile): Promise<boolean> {
    for (const original of this.#namesakes(file)) {
      if (!this.#parts.byKey.has(original.key) && !this.#isToBeRead(original.key)) continue;
      const handle = new Handle(original);
      try {
        if (await file.isPrefixOf(handle)) return true;
      } finally {
        handle.close();
      }
    }
    return false;
  }

  /** The files that this one could be a copy of by its name: for `old/app.log.1.gz`, `old/app.log.1` and `app.log`. */
  *#namesakes(file: UnknownFile): Generator<FileInfo> {
    const { disk } = this.#survey;
    const folder = dirname(file.real);
    const name = basename(file.real);
    const plain = file.handle.gzip && disk.file(join(folder, unpackedName(name)), true);
    if (plain) yield plain;
    if (!file.isRotated || file.head.length === 0) return;
    for (const place of [folder, dirname(folder)]) {
      // Such a name may also be that of another program's log, so a few equal lines are not proof enough.
      if ((place !== folder || isAmbiguous(name)) && file.head.length < FINGERPRINT_BYTES) return;
      const live = disk.file(join(place, originalName(name)), true);
      if (live && file.isWrittenSince(live.born)) yield live;
    }
  }

  /** Whether the part's file has been truncated, renamed or deleted since this scan located it. */
  async #isLostSinceLocated(part: FilePart): Promise<boolean> {
    if (!part.missing && this.#survey.disk.file(part.real, true)?.key !== part.handle!.key) return true;
    return !(await verify(part, this.#parts));
  }

  /** Whether the file's name and time allow it to be the copy of a part that has lost its file. */
  #mayContinue(part: FilePart, file: UnknownFile): boolean {
    // The part's deleted file is still open. Its writer may add lines, which would be in no gzip.
    if (part.handle && file.handle.gzip) return false;
    // A copy is usually newer than the part. It is older if the part was first seen between the copying and the truncation.
    if (!file.found.matched) return file.isAfter(part) || this.#isToBeRead(file.found.key);
    return justMissed(part, file.scan, file.at) || (file.isRotated && this.#isRelative(part, file));
  }

  /**
   * Whether a file that ends before the part's offset is its copy. That happens when lines were read between the
   * copying and the truncation, so the copy must be older than the last of those lines.
   */
  async #isEarlyCopy(part: FilePart, file: UnknownFile): Promise<boolean> {
    const { found, handle, real, copyingAt } = file;
    if (handle.gzip && this.#parts.now - copyingAt < COPY_MILLIS) return false;
    if (stemOf(basename(real)) !== stemOf(basename(part.home)) || real === part.real) return false;
    return found.modified <= part.position.until && (!part.handle || file.isPrefixOf(part.handle));
  }

  /** The parts whose first bytes match this file's: first those of the same log, and then any in `heads`. */
  *#withSameHead(file: UnknownFile, heads: Heads | undefined): Generator<FilePart> {
    const { head, found } = file;
    // Of several parts with the same banner, one that has read past the banner gives the surer match.
    const relatives = this.relatives(file).toSorted((a, b) => b.position.offset - a.position.offset);
    for (const candidates of [relatives, heads?.candidates(head) ?? []]) {
      for (const part of candidates) {
        if (part.truncatedKey !== found.key && (part.startsLike(head) || part.sharesFirstLine(head))) yield part;
      }
    }
  }

  #isRelative(part: FilePart, file: UnknownFile): boolean {
    return this.familyOf(file) === this.#parts.familyOf(part);
  }
}
