/** Aborted by the first SIGINT or SIGTERM. A second SIGINT ends the process at once, unless npm has just passed one on. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  let firstAt = Infinity;
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => {
      if (name === 'SIGINT' && performance.now() - firstAt > 500) process.exit(130);
      firstAt = Math.min(firstAt, performance.now());
      stopping.abort();
    });
  }
  return stopping.signal;
}
