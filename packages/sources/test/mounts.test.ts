import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { MountTable, remoteMounts } from '../src/files/mounts.ts';
import { RemoteFileSystem } from '../src/files/remote.ts';
import { tempFolder } from './support/drive.ts';

test('the mounts that can hang are told by their type', () => {
  const mountInfo = [
    '20 1 0:30 / / rw - fuse.fuse-overlayfs overlay rw',
    '21 20 8:1 / /var rw shared:1 - ext4 /dev/sda1 rw',
    '22 20 0:40 / /mnt/old\\040logs rw shared:2 master:1 - nfs4 host:/logs rw',
    '23 20 0:41 / /home rw - autofs systemd-1 rw',
    '24 23 8:2 / /home rw - xfs /dev/sda2 rw',
    '25 20 0:42 / /bucket rw - fuse.s3fs s3fs rw',
  ].join('\n');
  expect(Object.fromEntries(remoteMounts(mountInfo))).toEqual({ '/mnt/old logs': 'nfs4', '/bucket': 'fuse.s3fs' });
});

test('a path is on a remote mount also by way of links', () => {
  const folder = tempFolder();
  fs.symlinkSync('nfs/app', `${folder}/logs`);
  fs.symlinkSync('logs/a.log', `${folder}/a.log`);
  fs.symlinkSync('loop', `${folder}/loop`);
  const table = new MountTable(new Map([[`${folder}/nfs`, 'nfs']]));
  const names = ['nfs', 'nfs/x/y', 'logs/b.log', 'a.log', 'nfs2', 'loop', 'missing/a.log'];
  expect(names.filter((name) => table.remoteMountOf(`${folder}/${name}`))).toEqual(names.slice(0, 4));
});

test('after a call that hangs, others fail until it returns', async () => {
  const folder = tempFolder();
  fs.writeFileSync(`${folder}/a.log`, 'text');
  const system = new RemoteFileSystem('the mount');
  expect(system.list(folder).map((entry) => [entry.name, entry.isFile()])).toEqual([['a.log', true]]);
  expect(() => system.open(`${folder}/none`)).toThrow(expect.objectContaining({ code: 'ENOENT' }));

  execFileSync('mkfifo', [`${folder}/fifo`]);
  const fifo = fs.openSync(`${folder}/fifo`, 'r+');
  try {
    expect(() => system.read(fifo, Buffer.alloc(1), -1)).toThrow('the mount does not answer');
    expect(() => system.stat(folder)).toThrow('the mount does not answer');
  } finally {
    fs.writeSync(fifo, 'x');
  }
  await vi.waitFor(() => expect(system.stat(folder).isDirectory()).toBe(true));
  fs.closeSync(fifo);
  const [fd, bytes] = [system.open(`${folder}/a.log`), Buffer.alloc(9)];
  expect(bytes.toString('utf8', 0, system.read(fd, bytes, 1))).toBe('ext');
  system.close(fd);
});
