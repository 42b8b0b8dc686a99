import { expect, test } from 'vitest';
import { peek } from '../src/read/peek.ts';

class Listener {
  #chunks = ['one\n', 'two\n'].map((text, position) => ({ bytes: Buffer.from(text), position, fields: {} }));
  calls = [];
  gatherMillis = 7;
  seek = async () => new Map();
  poll = async () => ({ parts: ['a'], lag: 0 });
  read = async () => this.#chunks.shift();

  select() {
    this.calls.push('select');
  }

  committed(positions) {
    this.calls.push(positions);
  }

  async drain() {
    this.calls.push('drain');
  }
}

test('gives the first bytes again, and passes on all else that the source can do', async () => {
  const source = new Listener();
  const [again, answer] = await peek(source, undefined, String, async () => false);
  expect(answer).toBe('one\n');
  expect(`${(await again.read('a', 99)).bytes}${(await again.read('a', 99)).bytes}`).toBe('one\ntwo\n');
  again.select();
  again.committed(new Map([['a', 1]]));
  await again.drain();
  expect(source.calls).toEqual(['select', new Map([['a', 1]]), 'drain']);
  expect(again.gatherMillis).toBe(7);
});
