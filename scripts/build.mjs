// Bundles the command with its libraries, which halves start-up time. Each dynamic import becomes a chunk of its
// own, so a command loads only what it uses.
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { licencesOf } from './licences.mjs';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const common = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  // The root manifest's dependencies are fetched by a user's install. The bundle holds every other library.
  external: Object.keys({ ...dependencies, ...peerDependencies }),
  // Only as ES modules can the AWS clients be split at their own dynamic imports.
  mainFields: ['module', 'main'],
  metafile: true,
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module';\nconst require = __createRequire(import.meta.url);",
  },
  // Names stay, so that stack traces can be read. A source of ASCII alone takes V8 half the memory.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'external',
  logLevel: 'warning',
};

/** Runs the module that compiles the config's schemas now, and bundles the code that it generates in its place. */
const compiledSchemas = {
  name: 'compiled-schemas',
  setup(bundler) {
    bundler.onLoad({ filter: /config[\\/]src[\\/]validators\.ts$/ }, async ({ path }) => {
      const outdir = resolve('dist/schemas');
      await build({ ...common, entryPoints: [path], outdir, external: [...common.external, 'ajv'] });
      const { ajv } = await import(pathToFileURL(`${outdir}/validators.js`));
      rmSync(outdir, { recursive: true });
      return { contents: standaloneCode(ajv, { validateFiles: 'config' }) };
    });
  },
};

rmSync('dist', { recursive: true, force: true });
const command = await build({
  ...common,
  entryPoints: {
    logbuddy: 'packages/cli/src/index.ts',
    'slice-reader': 'packages/cli/src/read/slice-reader.ts',
    workbench: 'packages/workbench/src/thread.ts',
  },
  outdir: 'dist',
  plugins: [compiledSchemas],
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
