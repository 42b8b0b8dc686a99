// Who is signed in, in this tab and in the browser's other tabs.
import type { Me } from '@logbuddy/rules/answers';
import { shared } from './shared.ts';

const TOKEN = 'logbuddy-token';
/** Counts sign-outs in localStorage. Each tab keeps in its sessionStorage the count that it has acted on. */
const SIGN_OUTS = 'logbuddy-sign-outs';
const RANKS = ['read', 'respond', 'admin'] as const;
export type Role = (typeof RANKS)[number];

/** Whether any tab has signed out since this one last looked. If so, this tab forgets all that it has stored. */
function followSignOut(): boolean {
  const [count, seen] = [localStorage.getItem(SIGN_OUTS) ?? '0', sessionStorage.getItem(SIGN_OUTS)];
  const isSignedOut = seen !== null && seen !== count;
  if (isSignedOut) sessionStorage.clear();
  sessionStorage.setItem(SIGN_OUTS, count);
  return isSignedOut;
}
followSignOut();

export const token = shared(sessionStorage.getItem(TOKEN) ?? localStorage.getItem(TOKEN));
/** The API has refused the token, or the lack of one. */
export const locked = shared(false);
/** The token's name and role, once the API has told them. */
export const me = shared<Me | undefined>(undefined);

export function useRole(needed: Role): boolean {
  return RANKS.indexOf(me.use()?.role as Role) >= RANKS.indexOf(needed);
}

export function signIn(value: string, remember: boolean): void {
  (remember ? localStorage : sessionStorage).setItem(TOKEN, value);
  token.set(value);
  locked.set(false);
}

/** Drops a token that the API has refused. Other tabs may have another one, and drafts are kept. */
export function lock(): void {
  for (const storage of [localStorage, sessionStorage])
    if (storage.getItem(TOKEN) === token.get()) storage.removeItem(TOKEN);
  token.set(null);
  me.set(undefined);
  locked.set(true);
}

/** A reload also clears the log lines that the page has in memory. */
function reloadIfSignedOut(): void {
  if (!followSignOut()) return;
  lock();
  window.location.reload();
}
// A tab that the browser has frozen gets no `storage` event, and looks when it is shown again.
for (const event of ['storage', 'pageshow', 'visibilitychange']) window.addEventListener(event, reloadIfSignedOut);

/** Signs out every tab of this browser. */
export function signOut(): void {
  localStorage.removeItem(TOKEN);
  localStorage.setItem(SIGN_OUTS, String(Number(localStorage.getItem(SIGN_OUTS)) + 1));
  reloadIfSignedOut();
}
