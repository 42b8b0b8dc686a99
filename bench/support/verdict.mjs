/** Prints what a chaos run did and what it got wrong. Any fault fails the process. */
export function judge({ delivered, replayed, incidentFaults, ...happened }, moreFaults = {}) {
  const without = (list, others) => list.filter((item) => !others.has(item));
  const lost = without(replayed, new Set(delivered));
  const invented = without(delivered, new Set(replayed));
  const secondIds = delivered.length - new Set(delivered).size - (replayed.length - new Set(replayed).size);
  const faults = {
    linesLostOrRepeated: Math.abs(happened.written - happened.read),
    lost: lost.length,
    invented: invented.length,
    secondIds,
    ...incidentFaults,
    ...moreFaults,
  };
  console.table({ ...happened, notifications: replayed.length, ...faults });
  for (const [name, [first]] of Object.entries({ lost, invented })) if (first) console.log(`first ${name}: ${first}`);
  process.exitCode = Object.values(faults).some(Boolean) ? 1 : 0;
}
