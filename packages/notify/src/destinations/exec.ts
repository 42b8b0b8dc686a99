import { spawn } from 'node:child_process';
import { Duration, type Fault, List, placeholdersIn, type Static, Type } from '@logbuddy/base';
import { type Destination, endpointSchema, maxPerMinute, type Outcome } from '../destination.ts';
import { TIMEOUT_MILLIS } from '../http.ts';
import { isKnownName } from '../template.ts';

const schema = endpointSchema('exec', {
  command: List(Type.String(), { minItems: 1, description: 'The program and its arguments; no shell reads them' }),
  timeoutMillis: Duration({ least: 1, default: TIMEOUT_MILLIS, description: 'After this the program is killed' }),
  maxPerMinute: maxPerMinute(0),
});

/** How much of the end of its standard error is kept, as the reason for a failure. */
const MAX_ERROR_LENGTH = 4096;
/** How long the rest of that may take after the exit. A process that the program has left running may hold the pipe open. */
const DRAIN_MILLIS = 100;

const CANNOT_START: Record<string, string> = {
  ENOENT: 'the program does not exist',
  EACCES: 'the program may not be run',
};

/** A program that gets each notification as one line of JSON on its standard input. */
export const exec: Destination<Static<typeof schema>> = {
  schema,
  audience: 'program',
  // An argument may be another program's template, such as Docker's {{.ID}}, so only LogBuddy's own names are refused.
  takesBraces: ['command'],
  faults: ({ command }) =>
    command.flatMap((argument, i): Fault[] => {
      const path = ['command', i];
      if (argument.includes('\0') || (i === 0 && argument === '')) return [{ path, message: 'cannot be run' }];
      const hasPlaceholder = placeholdersIn(argument).some(({ name }) => isKnownName(name));
      return hasPlaceholder
        ? [{ path, message: 'takes no {{placeholder}}: read the notification from standard input' }]
        : [];
    }),
  send({ command: [program, ...args], timeoutMillis }, message, signal) {
    signal.throwIfAborted();
    const { LOGBUDDY_TOKEN: _, LOGBUDDY_INGEST_TOKEN: __, ...env } = process.env;
    // In a process group of its own, whatever it starts can be killed with it.
    const detached = process.platform !== 'win32';
    const child = spawn(program!, args, { env, detached, stdio: ['pipe', 'ignore', 'pipe'] });
    return new Promise<Outcome>((resolve) => {
      let errorText = '';
      const finish = (outcome: Outcome) => {
        clearTimeout(timer);
        signal.removeEventListener('abort', onAbort);
        child.stderr?.destroy();
        resolve(outcome);
      };
      const kill = (reason: string) => {
        try {
          process.kill(detached ? -child.pid! : child.pid!, 'SIGKILL');
        } catch {
          // It has ended by itself.
        }
        finish({ result: 'retry', reason });
      };
      const onAbort = () => kill('stopped');
      const onEnd = () => {
        if (child.exitCode === 0) return finish({ result: 'sent', answer: 'exit 0' });
        const lastLine = errorText.trimEnd().split('\n').at(-1);
        finish({
          result: 'retry',
          reason: `${child.signalCode ?? `exit ${child.exitCode}`}${lastLine && `: ${lastLine}`}`,
        });
      };
      let timer = setTimeout(kill, timeoutMillis, `no answer within ${timeoutMillis / 1000} s`);
      signal.addEventListener('abort', onAbort);
      child.on('error', ({ code = '' }: NodeJS.ErrnoException) =>
        finish({
          result: CANNOT_START[code] ? 'failed' : 'retry',
          reason: CANNOT_START[code] ?? `cannot start: ${code}`,
        }),
      );
      child.on('exit', () => {
        clearTimeout(timer);
        timer = setTimeout(onEnd, DRAIN_MILLIS);
      });
      child.on('close', onEnd);
      // Where the system has no file descriptors left, there are no pipes, and the error says so.
      child.stderr?.setEncoding('utf8').on('data', (text) => {
        errorText = (errorText + text).slice(-MAX_ERROR_LENGTH);
      });
      // A program need not read its input.
      child.stdin?.on('error', () => {}).end(`${JSON.stringify(message)}\n`);
    });
  },
};
