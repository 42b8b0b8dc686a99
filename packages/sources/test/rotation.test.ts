import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { World } from './support/world.ts';

const text = (...lines) => lines.map((line) => `${line}\n`).join('');
const BANNER = `banner ${'='.repeat(2000)}`;

function copyTruncate(w, to = 'app.log.1') {
  w.copy('app.log', to);
  w.write('app.log', '');
}

// Each starts with the lines a and b read from app.log, and adds c, d and e.
const CHANGES = {
  appended: (w) => w.append('app.log', text('c', 'd', 'e')),
  renamed(w, to = 'app.log.1') {
    w.append('app.log', text('c'));
    w.rename('app.log', to);
    w.write('app.log', text('e'));
    w.append(to, text('d'));
  },
  'renamed to a dated name': (w) => CHANGES.renamed(w, 'app-2024-01-31.0.log'),
  'renamed to an unrelated name': (w) => CHANGES.renamed(w, 'previous'),
  'renamed into a folder': (w) => CHANGES.renamed(w, 'old/app.log.1'),
  'renamed and gzipped'(w) {
    CHANGES.renamed(w);
    w.gzip('app.log.1');
  },
  'gzipped, with the inode free for the new file'(w) {
    w.append('app.log', text('c', 'd'));
    w.gzip('app.log', 'app.log-20240131.gz');
    w.write('app.log', text('e'));
  },
  'renamed twice'(w) {
    w.append('app.log', text('c'));
    w.rename('app.log', 'app.log.2');
    w.write('app.log.1', text('d'));
    w.write('app.log', text('e'));
  },
  'renamed twice and gzipped'(w) {
    CHANGES['renamed twice'](w);
    w.gzip('app.log.2');
    w.gzip('app.log.1');
  },
  'copied and truncated'(w, to = 'app.log.1') {
    w.append('app.log', text('c', 'd'));
    copyTruncate(w, to);
    w.append('app.log', text('e'));
  },
  'copied to another name and truncated': (w) => CHANGES['copied and truncated'](w, 'app.old'),
  'copied into a folder and truncated': (w) => CHANGES['copied and truncated'](w, 'old/app.log.1'),
  'copied, truncated and gzipped'(w) {
    CHANGES['copied and truncated'](w);
    w.gzip('app.log.1');
  },
  'copied and truncated twice'(w) {
    w.append('app.log', text('c'));
    copyTruncate(w, 'app.log.2');
    w.append('app.log', text('d'));
    copyTruncate(w);
    w.append('app.log', text('e'));
  },
  'truncated and regrown past the offset': (w) => w.write('app.log', text('c', 'd', 'e')),
  'truncated under a writer that keeps its offset': (w) => w.write('app.log', `\0\0\0\0${text('c', 'd', 'e')}`),
  'deleted and made again'(w) {
    w.remove('app.log');
    w.write('app.log', text('c', 'd', 'e'));
  },
  'replaced by a longer version, as rsync does'(w) {
    w.write('.app.log.tmp', text('a', 'b', 'c', 'd', 'e'));
    w.rename('.app.log.tmp', 'app.log');
  },
};

describe.each(['app.log', 'app*'])('with the location %s', (location) => {
  describe.each(['running', 'stopped'])('while %s', (state) => {
    test.each(Object.keys(CHANGES))('each line of a file that is %s is read once', async (change) => {
      const w = new World(location);
      w.write('app.log', text('a', 'b'));
      await w.start();
      await w.pass(500);
      if (state === 'stopped') await w.stop();
      CHANGES[change](w);
      if (state === 'stopped') await w.start();
      expect(await w.settle()).toEqual(['a', 'b', 'c', 'd', 'e']);
      await w.stop();
      await w.start();
      expect(await w.settle()).toEqual(['a', 'b', 'c', 'd', 'e']);
      expect(w.poll).toMatchObject({ parts: [], lag: 0, error: undefined });
    });
  });

  describe.each([-3_600_000, 5000, 3_600_000])('after a step of the wall clock by %i ms', (step) => {
    test.each(Object.keys(CHANGES))('each line of a file that is %s is read once', async (change) => {
      const w = new World(location, { startingOffsets: 'latest' });
      w.write('app.log.9', text('history'));
      w.write('app.log', '');
      await w.start();
      w.append('app.log', text('a', 'b'));
      await w.pass(500);
      w.clockStep = step;
      CHANGES[change](w);
      expect(await w.settle()).toEqual(['a', 'b', 'c', 'd', 'e']);
      await w.stop();
      w.now += 7_200_000;
      await w.start();
      expect(await w.settle()).toEqual(['a', 'b', 'c', 'd', 'e']);
    });
  });

  async function following(...lines) {
    const w = new World(location);
    w.write('app.log', text(...lines));
    await w.start();
    await w.pass(500);
    return w;
  }

  test('lines read between the copy and the truncation are not read again', async () => {
    const w = await following('a');
    w.copy('app.log', 'app.log.1');
    w.append('app.log', text('b'));
    await w.pass(500);
    w.write('app.log', text('c'));
    await w.pass(2000);
    w.gzip('app.log.1', 'app.log.2.gz');
    expect(await w.settle()).toEqual(['a', 'b', 'c']);
  });

  test('a copy waits for as long as its original is not truncated, also across a restart', async () => {
    const w = await following('a');
    w.copy('app.log', 'app.log.1');
    await w.settle();
    await w.stop();
    await w.start();
    await w.settle();
    w.write('app.log', text('b'));
    expect(await w.settle()).toEqual(['a', 'b']);
  });

  test('a line that is read within the same millisecond as the copy ends does not hide the copy', async () => {
    const w = await following(BANNER);
    w.append('app.log', text('a'));
    await w.step();
    w.copy('app.log', 'app.log.1');
    w.append('app.log', text('b'));
    const copiedAt = (w.wallTime + 0.5) / 1000;
    fs.utimesSync(w.path('app.log.1'), copiedAt, copiedAt);
    await w.step();
    w.write('app.log', text('c'));
    expect(await w.settle()).toEqual(['a', 'b', BANNER, 'c']);
  });

  test('a short copy that lacks the last lines read is recognised after a restart', async () => {
    const w = await following('a');
    w.copy('app.log', 'app.log.1');
    w.append('app.log', text('b'));
    await w.step();
    await w.stop();
    w.write('app.log', text('c'));
    await w.start();
    expect(await w.settle()).toEqual(['a', 'b', 'c']);
  });

  describe.each(['running', 'stopped'])('rotations that are gzipped into a folder while %s', (state) => {
    function rotate(w, to, between = '') {
      w.copy('app.log', `old/${to}`);
      w.append('app.log', between);
      return () => {
        w.write('app.log', '');
        w.gzip(`old/${to}`);
      };
    }

    async function rotateTwice(w, first = () => {}) {
      if (state === 'stopped') await w.stop();
      first();
      for (const [line, to] of [
        ['c', 'app.log.2'],
        ['d', 'app.log.1'],
      ]) {
        w.append('app.log', text(line));
        rotate(w, to)();
      }
      w.append('app.log', text('e'));
      if (state === 'stopped') await w.start();
      return w.settle();
    }

    test('are found by a copy that lacks the last lines read', async () => {
      const w = await following('a');
      const finish = rotate(w, 'app.log.3', text('b'));
      await w.step();
      expect(await rotateTwice(w, finish)).toEqual(['a', 'b', 'c', 'd', 'e']);
    });

    test('are found where the log was empty', async () => {
      const w = new World(location);
      w.write('old/app.log.9', text('history'));
      w.write('app.log', '');
      w.write('other/app.log', text('another log'));
      await w.start();
      await w.pass(500);
      const rotateOther = () => w.write('other/app.log.1', text('its rotation'));
      expect(await rotateTwice(w, rotateOther)).toEqual(['c', 'd', 'e']);
    });

    test('are found where the last known one has been deleted', async () => {
      const w = await following('a', 'b');
      rotate(w, 'app.log.3')();
      await w.settle();
      expect(await rotateTwice(w, () => w.remove('old/app.log.3.gz'))).toEqual(['a', 'b', 'c', 'd', 'e']);
    });
  });

  test('a copy that takes seconds to make is still a copy', async () => {
    const lines = [...'abcdefgh'];
    const w = await following(...lines);
    for (const line of ['', ...lines]) {
      w.append('app.log.1', line && text(line));
      await w.pass(500);
    }
    w.write('app.log', '');
    expect(await w.settle()).toEqual(lines);
  });

  test('a gzip that takes seconds to make is still a copy', async () => {
    const lines = Array.from({ length: 5000 }, (_, i) => `line ${i}`).sort();
    const w = await following(...lines);
    w.rename('app.log', 'app.log.1');
    const packed = gzipSync(text(...lines));
    for (let at = 0; at < packed.length; at += 1000) {
      w.append('app.log.1.gz', packed.subarray(at, at + 1000));
      await w.pass(500);
    }
    w.remove('app.log.1');
    expect(await w.settle()).toEqual(lines);
  });

  test('a writer is followed into a file that is gzipped and deleted under it', async () => {
    const w = await following('a');
    const fd = fs.openSync(w.path('app.log'), 'a');
    w.gzip('app.log', 'app.log.1.gz');
    w.write('app.log', '');
    for (const line of 'bcd') {
      await w.pass(3000);
      w.append(fd, text(line));
    }
    fs.closeSync(fd);
    expect(await w.settle()).toEqual(['a', 'b', 'c', 'd']);
  });

  test('a writer that never reopens is followed in the rotated file', async () => {
    const w = await following('a');
    w.rename('app.log', 'app.log.1');
    await w.settle();
    w.append('app.log.1', text('b'));
    expect(await w.settle()).toEqual(['a', 'b']);
  });

  test('files that start with the same long banner are told apart', async () => {
    const w = await following(BANNER, 'a', 'b');
    await w.stop();
    w.append('app.log', text('c'));
    copyTruncate(w, 'app.log.2');
    w.append('app.log', text(BANNER, 'd'));
    copyTruncate(w);
    w.append('app.log', text(BANNER, 'e', 'f', 'g'));
    await w.start();
    expect(await w.settle()).toEqual([BANNER, BANNER, BANNER, ...'abcdefg'].sort());
  });

  test('a file that was empty at the stop is found after its rotation', async () => {
    const w = await following();
    await w.stop();
    w.append('app.log', text('a'));
    copyTruncate(w);
    w.gzip('app.log.1');
    await w.start();
    expect(await w.settle()).toEqual(['a']);
  });

  test('the same text after a truncation is new', async () => {
    const w = await following('cannot start');
    w.write('app.log', '');
    await w.pass(250);
    w.append('app.log', text('cannot start'));
    expect(await w.settle()).toEqual(['cannot start', 'cannot start']);
  });

  test('the same text in a file made well after the deletion is new', async () => {
    const w = await following('cannot start');
    w.remove('app.log');
    await w.pass(2000);
    w.write('app.log', text('cannot start'));
    expect(await w.settle()).toEqual(['cannot start', 'cannot start']);
  });

  test('a last line with no end goes out once the rotated file is quiet', async () => {
    const w = await following('a');
    w.append('app.log', 'half');
    w.rename('app.log', 'app.log.1');
    await w.pass(3000);
    w.append('app.log.1', ' and more');
    await w.pass(3000);
    expect(w.lines).toEqual(['a']);
    expect(await w.settle()).toEqual(['a', 'half and more']);
    expect(w.records.map((record) => record.fields._file)).toEqual([w.path('app.log'), w.path('app.log')]);
  });

  test('a deleted file is forgotten', async () => {
    const w = await following('a');
    w.remove('app.log');
    w.write('app.log', text('b'));
    await w.settle();
    expect(w.positions.size).toBe(1);
  });

  test('a position outlives a change of device and inode numbers', async () => {
    const w = await following('a');
    await w.stop();
    for (const position of w.positions.values()) Object.assign(position, { inode: '1', born: 1 });
    w.append('app.log', text('b'));
    await w.start();
    expect(await w.settle()).toEqual(['a', 'b']);
  });
});

test('earlier rotations and backups outside the location are left alone', async () => {
  const w = new World('app.log');
  w.write('app.log.1', text('history'));
  w.write('app.log', text('a'));
  await w.start();
  w.append('app.log', text('b'));
  w.copy('app.log', 'app.log.20240131');
  w.write('app-2.log', text('another log'));
  w.write('app.2.log', text('another log'));
  await w.settle();
  w.gzip('app.log.1', 'app.log.2.gz');
  w.append('app.log', text('c'));
  copyTruncate(w);
  expect(await w.settle()).toEqual(['a', 'b', 'c']);
});

test('an earlier rotation with the same long banner is not taken for the copy of a deleted file', async () => {
  const w = new World('app.log');
  w.write('app.log', '');
  await w.start();
  w.write('app.log.2', text(BANNER, 'a'));
  w.append('app.log', text(BANNER, 'b', 'c'));
  w.rename('app.log', 'app.log.1');
  await w.pass(250);
  w.gzip('app.log.1');
  expect(await w.settle()).toEqual(['a', 'b', BANNER, BANNER, 'c']);
});

test('a file with the content of another waits a second, and is then a file of its own', async () => {
  const w = new World('*.log');
  w.write('a.log', text('same'));
  w.write('b.log', text('same'));
  await w.start();
  await w.pass(250);
  expect(w.lines).toHaveLength(2);
  w.write('c.log', text('same'));
  await w.pass(750);
  expect(w.lines).toHaveLength(2);
  await w.pass(1000);
  expect(w.lines).toHaveLength(3);
});

test('links and their target are one file', async () => {
  const w = new World('*.log');
  w.write('a.log', text('a'));
  w.link('a.log', 'soft.log');
  fs.linkSync(w.path('a.log'), w.path('hard.log'));
  await w.start();
  await w.pass(250);
  w.remove('a.log');
  w.append('hard.log', text('b'));
  expect(await w.settle()).toEqual(['a', 'b']);
});

test('the old target of a link is followed until quiet, and resumed if the link comes back', async () => {
  const w = new World('live/out.log');
  w.write('blue/out.log', text('b1'));
  w.write('green/out.log', text('g1'));
  w.link('blue', 'live');
  await w.start();
  w.link('green', 'live');
  await w.pass(3000);
  w.append('blue/out.log', text('b2'));
  await w.settle();
  w.append('blue/out.log', text('b3'));
  await w.stop();
  await w.start();
  expect(await w.settle()).toEqual(['b1', 'b2', 'g1']);
  w.link('blue', 'live');
  expect(await w.settle()).toEqual(['b1', 'b2', 'b3', 'g1']);
});

test('the rotation of a link target is found while stopped', async () => {
  const w = new World('containers/*.log');
  w.write('pods/0.log', text('a'));
  w.link('../pods/0.log', 'containers/app.log');
  await w.start();
  await w.pass(250);
  await w.stop();
  w.append('pods/0.log', text('b'));
  w.gzip('pods/0.log', 'pods/0.log.20240131-120000.gz');
  w.write('pods/0.log.20240131-130000', text('c'));
  w.write('pods/0.log', text('d'));
  await w.start();
  expect(await w.settle()).toEqual(['a', 'b', 'c', 'd']);
  expect(new Set(w.records.map((record) => record.fields._file))).toEqual(new Set([w.path('containers/app.log')]));
});

test('a folder that is away for a while, as an unmounted volume is, is not read again', async () => {
  const w = new World('volume/logs');
  w.write('volume/logs/app.log', text('a'));
  await w.start();
  await w.pass(250);
  await w.stop();
  w.rename('volume', 'away');
  await w.start();
  await w.settle();
  expect(w.poll.waiting).toMatch(/no file matches .*volume\/logs/);
  w.rename('away', 'volume');
  w.append('volume/logs/app.log', text('b'));
  expect(await w.settle()).toEqual(['a', 'b']);
});
