import { setFlagsFromString } from 'node:v8';
import { snappyUncompressor as create } from 'hysnappy';

/** A Snappy decoder in WebAssembly. The services turn V8's optimiser of WebAssembly off, and this is twice as fast with it. */
export function snappyUncompressor(): ReturnType<typeof create> {
  setFlagsFromString('--wasm-dynamic-tiering');
  return create();
}
