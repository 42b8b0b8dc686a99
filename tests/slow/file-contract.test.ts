import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { lines } from '../support/index.ts';
import { endToEndContract } from '../support/source-contract.ts';

endToEndContract('FILE_TEXT', (lab) => {
  let batch = 0;
  lab.write('logs/0.log', '');
  return {
    pathInfo: { platform: 'FILE_TEXT', location: lab.path('logs') },
    produce: (records) => lab.append(`logs/${batch++ % 3}.log`, lines(records)),
    outage() {
      const file = lab.write('logs/old.gz', 'not a gzip');
      return () => fs.renameSync(lab.write('whole.gz', gzipSync('')), file);
    },
  };
});
