/**
 * Frees buffers that have lived long, and leaves them empty. Each must be the only user of its memory. Otherwise V8
 * frees them by marking the whole heap after every 64 MB, which takes half a second where there are many groups.
 */
export function discard(buffers: readonly Buffer[]): void {
  // A small buffer may be part of Node's shared pool.
  const transfer = buffers.flatMap(({ length, buffer }) => (length > Buffer.poolSize ? [buffer as ArrayBuffer] : []));
  // The transfer gives the memory to young objects, which the next minor garbage collection frees.
  if (transfer.length > 0) structuredClone(transfer, { transfer });
}

export function dataViewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
