import { step } from '../src/delivery/incidents/step.ts';

const hook = { id: 'hook', audience: 'program' };
const directory = {
  endpoints: new Map([['hook', hook]]),
  route: () => ['hook'],
  mayReach: () => ['hook'],
  knows: () => true,
  escalationsOf: () => [],
};

/** For tests of the store: a world in which everything goes to the endpoint `hook`, unless `hold` covers it. */
export const worldAt = (now, hold) => ({ now, directory, endpointOf: () => hook, holdOf: () => hold });

export const eventOf = (type, message) => ({ type, message, subject: { ...message, shown: message } });

/** What to record for these notifications, with the incidents that they open, join and end. */
export async function admitted(store, messages, now, hold) {
  const current = await store.incidents.current(messages.map(({ key }) => key));
  return messages.map((message) => {
    const { incident, outgoing } = step(current.get(message.key), eventOf('notification', message), worldAt(now, hold));
    current.set(message.key, incident?.current ? incident : undefined);
    return outgoing;
  });
}
