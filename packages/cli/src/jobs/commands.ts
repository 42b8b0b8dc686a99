import { type Command, Option } from 'commander';
import {
  amount,
  condition,
  duration,
  encodingOption,
  host,
  instant,
  runs,
  threads,
  truth,
  wholeSeconds,
} from '../arguments.ts';

const lasting = (flag: string, description: string, parse: (text: string) => number, standard: string) =>
  new Option(`${flag} <duration>`, description).argParser(parse).default(parse(standard), standard);

const either = (flag: string, description: string, standard: boolean) =>
  new Option(`${flag} [true|false]`, description).argParser(truth).default(standard);

const examples = (...calls: string[]) => `\nExamples:\n${calls.map((call) => `  ${call}`).join('\n')}`;

/** A command that needs no config folder. */
const job = (parent: Command, name: string, description: string) =>
  parent.command(name).description(description).configureHelp({ showGlobalOptions: false });

/** `search` is given as a command that reads a source's logs. */
export function addJobs(program: Command, search: Command): void {
  search
    .option('--from <time>', 'the first time that is wanted', instant)
    .option('--to <time>', 'the first time that is not', instant)
    .option('--where <field=value>', 'only entries with this value; repeat it for several fields', condition)
    .option('--query <query>', 'only entries that match this, such as "status:>=500 AND NOT path:/health*"')
    .option('--distinct <field>', "print each of this field's values once, and not the lines")
    .option('--with-source', "print each record after its source's name")
    .addHelpText(
      'after',
      examples(
        'logbuddy search --from 2026-03-01T10:00Z --to 2026-03-01T10:05Z --where level=error',
        `logbuddy search --query 'level:>=warn "timed out" -user:probe'`,
        "logbuddy search --source 'api,web-*' --with-source --query requestId:7f3a",
        'logbuddy search --source web --where status=500 --distinct path access.log.1.gz',
      ),
    )
    .action(runs(async () => (await import('./search.ts')).search));

  job(program, 'traffic', 'print HTTP statistics by section, and alert on high traffic')
    .argument('[file]', 'a CSV of requests, or an Apache or nginx access log (default: standard input)')
    .option('--threshold <rate>', 'alert above this many requests a second', amount, 10)
    .addOption(lasting('--window', 'the time over which that rate is taken', wholeSeconds, '2m'))
    .addOption(lasting('--every', 'the time that each table of statistics covers', wholeSeconds, '10s'))
    .option('--json', 'print each notification as one line of JSON')
    .option('--follow', 'keep reading as the log grows, and keep time while it is quiet')
    .addOption(encodingOption())
    .addHelpText(
      'after',
      examples(
        'logbuddy traffic requests.csv',
        'logbuddy traffic --json < requests.csv',
        'logbuddy traffic --follow --threshold 200 --window 5m /var/log/nginx/access.log',
      ),
    )
    .action(runs(async () => (await import('./traffic.ts')).traffic));

  job(program, 'traces', 'put logged spans together, and print each trace as a line of JSON')
    .argument('[in]', 'lines of START END TRACE SERVICE CALLER->SPAN (default: standard input)')
    .argument('[out]', 'the file to write (default: standard output)')
    .option('--stats <file>', 'write the statistics to this file too, as JSON')
    .addOption(lasting('--stats-every', 'how often to report statistics during the run', duration, '10s'))
    .option('--pretty', 'indent each trace over several lines')
    .addOption(lasting('--wait', "how long after its root's end a trace waits for stragglers", duration, '5s'))
    .addOption(lasting('--orphan-after', 'how long spans with no root wait for another span', duration, '10m'))
    .addOption(encodingOption())
    .addHelpText(
      'after',
      examples(
        'logbuddy traces spans.log traces.jsonl --stats stats.json',
        'tail -F spans.log | logbuddy traces --pretty',
      ),
    )
    .action(runs(async () => (await import('./traces.ts')).traces));

  job(program, 'pipeline', 'pass log events down a tree of filters, counters and sinks')
    .argument('<file>', 'the tree, in YAML')
    .option('--follow', 'keep reading as the logs grow')
    .addHelpText(
      'after',
      `
Nodes:
  FileSource, Source, RegexpFilter, CounterAction, PrintKeySink, PrintCountersSink, FileSink, AlertSink

A file that prints the message of each error:
  - type: FileSource
    args: app.log
    children:
      - type: RegexpFilter
        map: { lvl: "^eror$" }
        children:
          - { type: PrintKeySink, args: msg }
${examples('logbuddy pipeline errors.yaml', 'logbuddy pipeline errors.yaml --follow')}`,
    )
    .action(runs(async () => (await import('./pipeline.ts')).pipeline));

  addConnections(job(program, 'connections', 'find who connected to whom, in lines of TIMESTAMP SOURCE TARGET'));
}

function addConnections(connections: Command): void {
  const parsing = [
    'logbuddy connections parse in.log --targetHost=garak --initTimestamp=1366815600 --endTimestamp=1366819200',
    'logbuddy connections parse in.log --targetHost=garak --initDateTime=2019-01-01T00:00:00Z --endDateTime=2019-09-01T00:00:00Z --uniqueHosts=true',
  ];
  const following = [
    'logbuddy connections follow in.log --targetHost=garak --sourceHost=quark --statsWindow=PT1H',
    'logbuddy connections follow in.log --statsWindow=PT1H --fromStart=true --exitAtEnd=true --json',
  ];
  connections.addHelpText('after', examples(parsing[0]!, following[0]!));

  job(connections, 'parse', 'print who connected to a host during a period')
    .argument('<file>', 'the log, or - for standard input')
    .requiredOption('--targetHost <host>', 'the host that they connected to', host)
    .addOption(new Option('--initDateTime <time>', "the period's start, in ISO 8601").conflicts('initTimestamp'))
    .option('--initTimestamp <epoch>', 'or in epoch seconds or milliseconds')
    .addOption(new Option('--endDateTime <time>', "the period's end, which is included").conflicts('endTimestamp'))
    .option('--endTimestamp <epoch>', 'or in epoch seconds or milliseconds')
    .addOption(either('--uniqueNames, --uniqueHosts', 'print each host once, with no time', false))
    .addOption(either('--presearchTimestamp', 'find the period by bisection, and read only that', true))
    .option('--split, --splits <threads>', 'read a plain file on this many threads; 0 and 1 mean one', threads, 0)
    .addOption(encodingOption())
    .addHelpText('after', examples(...parsing))
    .action(runs(async () => (await import('./connections-parse.ts')).parse));

  job(connections, 'follow', 'read new lines, and report on each window of time')
    .argument('<file>', 'the log, which is made if it is missing')
    .option('--targetHost <host>', 'list who connected to this host', host)
    .option('--sourceHost <host>', 'list whom this host connected to', host)
    .addOption(lasting('--statsWindow', 'the length of a window', wholeSeconds, 'PT10S'))
    .addOption(either('--fromStart', 'first go through the lines that are already there', false))
    .addOption(either('--exitAtEnd', 'stop after those', false))
    .addOption(either('--json', 'print each window as one line of JSON', false))
    .addOption(encodingOption())
    .addHelpText('after', examples(...following))
    .action(runs(async () => (await import('./connections-follow.ts')).follow));
}
