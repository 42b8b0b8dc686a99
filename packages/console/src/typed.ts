// What the user has typed into the workbench. It stays out of the address, where log lines would reach the browser's history.
// The session is loaded first, as it clears this storage after a sign-out.
import './session.ts';
import { stored } from './shared.ts';

export const pastedLine = stored('line', '');
export const pastedLines = stored('lines', '');
/** A draft for each source and starting point. */
export const drafts = stored<Record<string, string>>('drafts', {});
