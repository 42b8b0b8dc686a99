import { gunzipSync } from 'node:zlib';
import { compressors as library } from 'hyparquet-compressors';

export const compressors: typeof library = { ...library, GZIP: (input) => gunzipSync(input) };
