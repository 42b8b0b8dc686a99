import { gunzipSync } from 'node:zlib';
import { compressors as library } from 'hyparquet-compressors';

/** The library's codecs, with zlib in place of its gzip, which is JavaScript. */
export const compressors: typeof library = { ...library, GZIP: (input) => gunzipSync(input) };
