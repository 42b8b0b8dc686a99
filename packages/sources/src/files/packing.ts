// Recognises compressed files: by their name, or by their first bytes where there is no name.

export const isGzip = (path: string) => /\.gz$/i.test(path);

/** A compressed format that is not read. The last pattern is a gzip that a kubelet is still writing. */
export const isArchive = (path: string) => /\.(xz|bz2|zst|lz4|zip|7z|tar\.gz|tgz|\d{8}-\d{6}\.tmp)$/i.test(path);
export const ONLY_GZIP = 'of packed files, only .gz is read';

/** A gzip's first bytes, and those of xz, Zstandard, LZ4, bzip2 and zip. */
const MAGIC = { gzip: /^1f8b/, other: /^(?:fd377a585a00|28b52ffd|04224d18|425a683\d314159|504b0304)/ };

export function packingOf(head: Buffer): 'gzip' | 'other' | undefined {
  const hex = head.toString('hex', 0, 8);
  return (['gzip', 'other'] as const).find((packing) => MAGIC[packing].test(hex));
}
