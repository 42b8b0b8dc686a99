import { Command, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { count, instant, port, runs } from './arguments.ts';
import { addJobs } from './jobs/commands.ts';
import { stopSignal } from './terminal/signals.ts';

// Each command's code loads only when it runs.

export const program = new Command('logbuddy')
  .description('Reads logs and tells people, at once and exactly once, when something is wrong.')
  .version(manifest.version)
  .option('--config <folder>', 'the config folder (default: $LOGBUDDY_CONFIG_DIR, ./config or /opt/logbuddy/config)')
  .option('--data <folder>', 'the data folder (default: $LOGBUDDY_DATA_DIR or ./data)')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

const services = {
  up: 'run all three services',
  ingest: 'run the ingest service, which reads the sources',
  rules: 'run the rule service, which judges, commits and delivers',
  'control-panel': 'run the control panel, one port in front of the other two',
} as const;
for (const name of Object.keys(services) as (keyof typeof services)[]) {
  program
    .command(name)
    .description(services[name])
    .action(
      runs(async () => {
        // Loading takes a moment, and a signal that comes meanwhile must not kill the process.
        const stopping = stopSignal();
        process.on('SIGHUP', () => {});
        return (await import('./commands/serve.ts')).serve(name, stopping);
      }),
    );
}

program
  .command('demo')
  .description('run everything on a sample log, and show the alerts')
  .action(runs(async () => (await import('./commands/demo.ts')).demo));

program
  .command('receiver')
  .description('run an example webhook receiver that prints what it gets')
  .option('--port <port>', 'where to listen', port, 9000)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .option('--json', 'print each body as one line of JSON')
  .action(runs(async () => (await import('./commands/receiver.ts')).receiver));

program
  .command('sample-log')
  .description("keep writing a made-up web shop's log, with a burst of errors now and then")
  .argument('<file>', 'the file to append to')
  .action(runs(async () => (await import('./commands/sample-log.ts')).sampleLog));

program
  .command('check')
  .description('validate the config')
  .action(runs(async () => (await import('./commands/check.ts')).check));

program
  .command('backup')
  .description('write a consistent copy of the store, also while the services run')
  .argument('<file>', 'where the copy goes; it must not exist')
  .action(runs(async () => (await import('./commands/backup.ts')).backup));

program
  .command('move-store')
  .description('copy the data folder into the empty PostgreSQL store that app.conf names')
  .action(runs(async () => (await import('./commands/move-store.ts')).moveStore));

program
  .command('send-test')
  .description('send a sample notification, and show the answer')
  .argument('<endpoint>', 'a name under "endpoints" in app.conf, or a URL')
  .action(runs(async () => (await import('./commands/send-test.ts')).sendTest));

const SOURCE = ['--source <name>', 'the source whose format and alerts apply, where there are several'] as const;

/** A command that reads a source's logs. */
function reading(name: string, description: string, source = new Option(...SOURCE)): Command {
  return program
    .command(name)
    .description(description)
    .argument('[file...]', "files to read, or - for standard input (default: the source's own location)")
    .addOption(source);
}

reading('parse', 'print each entry as a line of JSON').action(
  runs(async () => (await import('./commands/parse.ts')).parse),
);

reading('replay', 'print the alerts that these logs would raise; nothing is sent or stored')
  .option('--json', 'print each notification as one line of JSON')
  .option('--until <time>', 'at the end, move the clock to this time', instant)
  .option('--follow', 'keep reading as the logs grow')
  .addOption(
    new Option('--against <folder>', 'print only what is gained and lost beside this older config').conflicts('follow'),
  )
  .option('--max-new <count>', 'with --against, fail if more alerts than this are gained', count)
  .action(runs(async () => (await import('./commands/replay/index.ts')).replay));

program
  .command('test')
  .description('run rule tests: lines in, expected alerts out')
  .argument('[file...]', 'test files or folders (default: tests/*.yaml in the config folder)')
  .action(runs(async () => (await import('./commands/rule-tests/index.ts')).test));

program
  .command('init')
  .description('look at a log, and write a config that reads it')
  .argument('<log...>', 'a file, a folder or a quoted glob')
  .option('--encoding <label>', "the log's encoding, such as utf-16le or windows-1252 (default: utf-8)")
  .action(runs(async () => (await import('./commands/init/index.ts')).init));

program
  .command('presets')
  .description('list the formats of well-known programs, or print one')
  .argument('[name]', 'the preset to print')
  .action(runs(async () => (await import('./commands/presets.ts')).presets));

program
  .command('explain')
  .description('show how a line is read, and why each rule does or does not match it')
  .argument('<line>', 'the text of a record, or - for standard input')
  .option(...SOURCE)
  .option('--file <path>', "the line's _file; by default the source's first file")
  .option('--rule <text>', 'list the rules with this in their name first')
  .action(runs(async () => (await import('./commands/explain.ts')).explain));

const sources = new Option(
  '--source <names>',
  'the sources to search, such as api,web-*; with no file, by default all',
);
sources.argParser((names: string, earlier: string[] = []) => [...earlier, names]);
addJobs(program, reading('search', 'print the lines of a period that have certain values', sources));
