import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function onPath(name) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
}

/** Where a program from a Debian package is. Without it, its tests skip and say so. */
export function findProgram(name, debianPackage = name) {
  const path = onPath(name);
  if (!path) console.warn(`Skipping the tests that need ${name}, from the Debian package ${debianPackage}.`);
  return path;
}

/** Whether rsyslog has a module that Debian ships apart from it. Without the module, its tests skip and say so. */
export function hasRsyslogModule(name, debianPackage) {
  const found = readdirSync('/usr/lib').some((folder) => existsSync(`/usr/lib/${folder}/rsyslog/${name}.so`));
  if (!found) console.warn(`Skipping the tests that need the Debian package ${debianPackage}.`);
  return found;
}
