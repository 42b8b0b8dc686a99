import { OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { ROLES } from '@logbuddy/config';
import { type HttpServer, PageOf, Text, Time } from '@logbuddy/server';
import type { AuditLog } from '../store/audit-log.ts';
import { paging } from './parameters.ts';

const Me = Type.Object({ name: Text('The name of the token; `anonymous` where none is set'), role: OneOf(ROLES) });
export type Me = Static<typeof Me>;

const AuditQuery = Strict({ by: Type.Optional(Text()), action: Type.Optional(Text()), ...paging });

const AuditEntry = Type.Object({
  at: Time(),
  by: Text("The name of the caller's token"),
  action: Text('Such as `silence.add` or `reload`'),
  target: Text('What was changed; empty where that is all of LogBuddy'),
});
export type AuditEntry = Static<typeof AuditEntry>;

/** Who is calling, and who has changed what. */
export function addPeopleRoutes(server: HttpServer, auditLog: AuditLog): void {
  const config = { role: 'read' } as const;
  const tags = ['People'];
  server.get(
    '/api/v1/me',
    { config, schema: { tags, summary: "Get the name and the role of the caller's token", response: { 200: Me } } },
    async ({ caller }) => caller,
  );
  server.get(
    '/api/v1/audit',
    {
      config,
      schema: {
        tags,
        summary: 'List the changes that people made, newest first',
        querystring: AuditQuery,
        response: { 200: PageOf(AuditEntry) },
      },
    },
    ({ query }) => auditLog.page(query),
  );
}
