// Bundles the command with its libraries, which halves start-up time. Each dynamic import becomes a chunk of its
// own, so a command loads only what it uses. The chunks are CommonJS, since the launcher can cache only a script's code.
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build, transform } from 'esbuild';
import { licencesOf } from './licences.mjs';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const output = {
  platform: 'node',
  target: 'node20.19',
  // Names stay, so that stack traces can be read. A source of ASCII alone takes V8 half the memory.
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'warning',
};

const common = {
  ...output,
  bundle: true,
  // esbuild splits only ES modules.
  splitting: true,
  format: 'esm',
  // The root manifest's dependencies are fetched by a user's install. The bundle holds every other library.
  external: Object.keys({ ...dependencies, ...peerDependencies }),
  // Only as ES modules can the AWS clients be split at their own dynamic imports.
  mainFields: ['module', 'main'],
  metafile: true,
  legalComments: 'external',
};

/** Turns a chunk into CommonJS, in which its dynamic imports are calls of `require`. */
async function toCommonJs(chunk) {
  const { code } = await transform(chunk, {
    ...output,
    format: 'cjs',
    // With "node", esbuild would append a list of the exports that only an ES module's import reads.
    platform: 'neutral',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__fileUrl' },
    lineLimit: 200,
  });
  const url = code.includes('__fileUrl') ? "const __fileUrl=require('node:url').pathToFileURL(__filename).href;" : '';
  // esbuild wraps each export in a second getter that all exports share, which V8 cannot inline.
  const direct = code.replace(
    /module\.exports=\s*__toCommonJS\d*\(\s*(\w+)\)/,
    'module.exports=Object.defineProperties(new class{},{...Object.getOwnPropertyDescriptors($1),__esModule:{value:true}})',
  );
  return `'use strict';${url}${direct}`;
}

/** Runs the module that compiles the config's schemas now, and bundles the code that it generates in its place. */
const compiledSchemas = {
  name: 'compiled-schemas',
  setup(bundler) {
    bundler.onLoad({ filter: /config[\\/]src[\\/]validators\.ts$/ }, async ({ path }) => {
      const outdir = resolve('dist/schemas');
      // Bundled CommonJS libraries call require() for Node's own modules.
      const js = "const require = (await import('node:module')).createRequire(import.meta.url);";
      await build({ ...common, entryPoints: [path], outdir, external: [...common.external, 'ajv'], banner: { js } });
      const { ajv } = await import(pathToFileURL(`${outdir}/validators.js`));
      rmSync(outdir, { recursive: true });
      return { contents: standaloneCode(ajv, { validateFiles: 'config' }) };
    });
  },
};

/** LogBuddy uses no cookies. undici's module for them reads the global `Headers`, which loads Node's own copy of undici. */
const withoutCookies = {
  name: 'without-cookies',
  setup(bundler) {
    const filter = /undici[\\/]lib[\\/]web[\\/]cookies[\\/]index\.js$/;
    bundler.onLoad({ filter }, () => ({ contents: 'module.exports = {};' }));
  },
};

rmSync('dist', { recursive: true, force: true });
const command = await build({
  ...common,
  entryPoints: {
    main: 'packages/cli/src/index.ts',
    'slice-reader': 'packages/cli/src/read/slice-reader.ts',
    workbench: 'packages/workbench/src/thread.ts',
  },
  outdir: 'dist',
  plugins: [compiledSchemas, withoutCookies],
  write: false,
});
mkdirSync('dist', { recursive: true });
await Promise.all(
  command.outputFiles.map(async ({ path, text }) =>
    writeFileSync(path, path.endsWith('.js') ? await toCommonJs(text) : text),
  ),
);
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
await build({
  ...output,
  entryPoints: ['packages/cli/src/launcher.ts'],
  outfile: 'dist/logbuddy.js',
  bundle: true,
  format: 'cjs',
});
chmodSync('dist/logbuddy.js', 0o755);

cpSync('packages/console/public', 'dist/console', { recursive: true });
const page = await build({
  metafile: true,
  entryPoints: { console: 'packages/console/src/main.tsx', styles: 'packages/console/src/styles/index.css' },
  outdir: 'dist/console',
  bundle: true,
  format: 'esm',
  minify: true,
  logLevel: 'warning',
});

writeFileSync('dist/LICENSES.txt', licencesOf([command, page].flatMap(({ metafile }) => Object.keys(metafile.inputs))));
