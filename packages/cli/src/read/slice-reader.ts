// A thread of `epochsOnThreads`. For each range that it is sent, it answers with the epochs of the lines that start in it.
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '@logbuddy/base';
import { encodeEntries, type ReadEpoch } from '@logbuddy/protocol';
import { lineStart, type Narrow } from '@logbuddy/sources';
import { Reading } from './reading.ts';

async function answerRanges(): Promise<void> {
  for await (const [[start, end]] of on(parentPort!, 'message')) {
    const narrow: Narrow = async (file) => [await lineStart(file, start), await lineStart(file, end)];
    const reading = new Reading(workerData.job, false, { narrow, encodingFlag: true });
    const epochs: ReadEpoch[] = [];
    try {
      for await (const epoch of reading.epochs([workerData.file])) {
        epochs.push({ ...epoch, entries: [], packed: [encodeEntries(epoch.entries)] });
      }
      parentPort!.postMessage(epochs);
    } catch (error) {
      parentPort!.postMessage(messageOf(error));
    }
  }
}

void answerRanges();
