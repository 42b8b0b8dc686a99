// The `logbuddy` command: runs what the arguments name, and turns its outcome into an exit code.
import { printable, UserError } from '@logbuddy/base';
import { CommanderError } from 'commander';
import { program } from './program.ts';

// A reader such as `head` has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(`logbuddy: cannot write the output: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});
// A service goes on when nobody reads its log.
process.stderr.on('error', () => {});

async function main(): Promise<void> {
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else if (error instanceof UserError) {
      console.error(`logbuddy: ${error.message.split('\n').map(printable).join('\n')}`);
      process.exitCode = error.exitCode;
    } else throw error;
  }
  // A failed start may have left a listener open. Exit once the output is written.
  process.stdout.write('', () => process.stderr.write('', () => process.exit()));
}

void main();
