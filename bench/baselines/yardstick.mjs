// The least that parsing every line can cost in Node: no decoding, no streams, and nothing done with the result.
import { openSync, readSync } from 'node:fs';

const buffer = Buffer.allocUnsafe(128 << 10);
for (const file of process.argv.slice(2).map((name) => openSync(name))) {
  for (let position = 0; ; ) {
    const size = readSync(file, buffer, 0, buffer.length, position);
    if (size === 0) break;
    const text = buffer.toString('latin1', 0, size);
    let start = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      JSON.parse(text.slice(start, end));
      start = end + 1;
    }
    position += start;
  }
}
