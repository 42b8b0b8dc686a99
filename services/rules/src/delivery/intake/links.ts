import type { Message } from '@logbuddy/notify';

/** Gives a message its incident and, where the console's address is known, its links. */
export function addLinks(message: Message, incident: string | undefined, publicUrl: string | undefined): void {
  if (incident) message.incident = incident;
  if (!publicUrl) return;
  const root = publicUrl.replace(/\/+$/, '');
  message.url = `${root}/?notification=${message.id}`;
  if (incident) message.incidentUrl = `${root}/?incident=${incident}`;
}

/** From the link to one of a group's incidents, the link to all of them. */
export function groupUrlOf({ incidentUrl }: Message, groupKey: string): string | undefined {
  return incidentUrl?.replace(/\?[^?]*$/, `?groupKey=${groupKey}`);
}
