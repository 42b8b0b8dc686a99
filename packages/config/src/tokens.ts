// The `tokens` of app.conf: who may call the API, and in which role.
import { Dictionary, type Fault, OneOf, type Static, Strict, Type } from '@logbuddy/base';

export const ROLES = ['ingest', 'read', 'respond', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** What the audit log calls the callers that app.conf does not list. */
export const BUILT_IN_CALLERS = { admin: 'admin', ingest: 'LOGBUDDY_INGEST_TOKEN', anonymous: 'anonymous' };

export const TokensSchema = Dictionary(
  Strict({
    token: Type.String({ description: 'The secret, best written as ${NAME} or ${file:PATH}' }),
    role: OneOf(ROLES, {
      description: 'ingest pushes logs; read looks; respond also handles incidents; admin does all',
    }),
  }),
  { default: {}, description: 'Who may call the API, by the name that the audit log shows' },
);
export type Tokens = Static<typeof TokensSchema>;

/** Whether a text can be sent as `Authorization: Bearer …`. */
export function isToken(text: string): boolean {
  return /^[!-~]+$/.test(text);
}

export function tokenFaults(tokens: Tokens): Fault[] {
  const namesByToken = new Map<string, string>();
  return Object.entries(tokens).flatMap(([name, { token }]): Fault[] => {
    const twin = namesByToken.get(token);
    namesByToken.set(token, name);
    if (!/^[\w.@-]{1,100}$/.test(name)) return [{ path: [name], message: 'a name takes letters, digits and _ . @ -' }];
    if (Object.values(BUILT_IN_CALLERS).includes(name))
      return [{ path: [name], message: 'is a name that the audit log uses already' }];
    if (!isToken(token))
      return [{ path: [name, 'token'], message: 'must be printable ASCII, not empty and with no blanks' }];
    return twin === undefined ? [] : [{ path: [name, 'token'], message: `is also the token of "${twin}"` }];
  });
}
