import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cached, findRuleFiles, readDocuments, ruleFileAt } from '../src/index.ts';

function folderOf(files) {
  const dir = mkdtempSync(join(tmpdir(), 'logbuddy-rule-files-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

test('a location is a file, a folder or a glob, and a loop of links ends', () => {
  const dir = folderOf({ 'r/a.yml': '', 'r/b/c.yaml': '', 'r/README.md': '', 'r/.git/d.yml': '', '[x]/e.yml': '' });
  symlinkSync(join(dir, 'r'), join(dir, 'r/b/loop'));
  const find = (location) => findRuleFiles(location, dir).map(({ path }) => relative(dir, path));
  expect(find('r')).toEqual(['r/a.yml', 'r/b/c.yaml']);
  expect(find('r/*')).toEqual(['r/a.yml', 'r/b/c.yaml']);
  expect(find(join(dir, 'r/*.yml'))).toEqual(['r/a.yml']);
  expect([find('r/README.md'), find('[x]'), find('gone')]).toEqual([['r/README.md'], ['[x]/e.yml'], []]);
});

test("a file's ending may be in capitals", () => {
  const dir = folderOf({ 'A.YML': '', 'B.Yaml': '', 'c.yl': '' });
  expect(findRuleFiles('.', dir).map(({ path }) => relative(dir, path))).toEqual(['A.YML', 'B.Yaml']);
});

test.each(['r', 'r/*', 'r/**/*.yml'])('a link to a rule that is gone is named, under %s', (location) => {
  const dir = folderOf({ 'r/b/a.yml': 'n: 1', 'elsewhere/README.md': '' });
  symlinkSync('../elsewhere', join(dir, 'r/c'));
  for (const name of ['r/gone.yml', 'r/c/gone.yml', 'r/.#lock.yml', 'r/notes']) symlinkSync('nowhere', join(dir, name));
  const { documents, leftOut } = readDocuments(findRuleFiles(location, dir), dir);
  expect(documents).toHaveLength(1);
  expect(leftOut).toMatchObject(
    ['r/c/gone.yml', 'r/gone.yml'].map((file) => ({ file, reason: expect.stringMatching(/cannot be read/) })),
  );
});

test('a broken link is not named where the glob does not match it, and such links alone are no rule files', () => {
  const dir = folderOf({ 'a.yml': '', 'r/README.md': '' });
  for (const name of ['b.yml', 'r/c.yml']) symlinkSync('nowhere', join(dir, name));
  symlinkSync('a-loop.yml', join(dir, 'a-loop.yml'));
  const find = (location) => findRuleFiles(location, dir).map(({ path }) => relative(dir, path));
  expect([find('a*.yml'), find('r'), find('r/*')]).toEqual([['a-loop.yml', 'a.yml'], [], []]);
});

test('each document has its line, and what cannot be read is named', () => {
  const dir = folderOf({
    'a.yml': '# top\n---\nn: 007\n---\nn: 1\nn: 2\n---\nn: ~\n',
    'wide.yml': Buffer.from('\ufeffa: 1', 'utf16le'),
  });
  execFileSync('mkfifo', [join(dir, 'pipe.yml')]);
  const { documents, leftOut } = readDocuments(
    ['a.yml', 'wide.yml', 'pipe.yml'].map((name) => ruleFileAt(join(dir, name))),
    dir,
  );
  expect(documents.map(({ line, value }) => [line, value])).toEqual([
    [2, { n: '007' }],
    [7, { n: null }],
  ]);
  expect(leftOut.map(({ file, line, reason }) => `${file}:${line} ${reason}`)).toEqual([
    expect.stringMatching(/^a.yml:6 it is not valid YAML: duplicated/),
    'wide.yml:1 the file is not UTF-8 text: save it as UTF-8',
    'pipe.yml:1 it is not a plain file',
  ]);
});

test('a byte order mark is dropped, and a replacement character is kept', () => {
  const dir = folderOf({ 'a.yml': '\ufeffn: \ufffd' });
  expect(readDocuments(findRuleFiles('.', dir), dir).documents).toMatchObject([
    { file: 'a.yml', line: 1, value: { n: '\ufffd' } },
  ]);
});

test('the cache is used until a file or a setting changes, or it is damaged', () => {
  const dir = folderOf({ 'a.yml': 'a' });
  const compile = vi.fn(() => ({ alerts: [], leftOut: [] }));
  const compiles = (setting, isReadOnly = false) => {
    expect(
      cached({ file: join(dir, 'cache/c.json'), isReadOnly }, [ruleFileAt(join(dir, 'a.yml'))], setting, compile),
    ).toEqual({
      alerts: [],
      leftOut: [],
    });
    return compile.mock.calls.length;
  };
  expect([compiles(1), compiles(1), compiles(2)]).toEqual([1, 1, 2]);
  writeFileSync(join(dir, 'a.yml'), 'bb');
  expect(compiles(2)).toBe(3);
  writeFileSync(join(dir, 'cache/c.json'), '{');
  expect([compiles(2), compiles(2)]).toEqual([4, 4]);
  expect([compiles(2, true), compiles(3, true), compiles(3, true), compiles(2)]).toEqual([4, 5, 6, 6]);
});
