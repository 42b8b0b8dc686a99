// An action changes the page, so the second half of a double click would land on whatever has taken the button's place.
import { shared } from './shared.ts';

/** Longer than the two halves of a double click or a double tap lie apart. */
const GUARD_MILLIS = 500;

/** While true, no action starts. */
export const isGuarded = shared(false);
let timer = 0;
let lastClickActed = false;

/** Blocks all actions for a moment, as one has just started or the page has just moved. */
export function guardInput(): void {
  isGuarded.set(true);
  window.clearTimeout(timer);
  timer = window.setTimeout(() => isGuarded.set(false), GUARD_MILLIS);
}

/** Returns false if an action may not start now. */
export function beginAction(): boolean {
  if (isGuarded.get()) return false;
  guardInput();
  lastClickActed = true;
  return true;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function onClick(click: MouseEvent): void {
  // `detail` counts the clicks of a series, by the user's own double-click speed.
  if (click.detail > 1 && (lastClickActed || (click.target as Element).closest('[data-action]'))) swallow(click);
  else lastClickActed = false;
}

/** A key that is held down would press one button after another as the focus moves. */
function onKeyDown(key: KeyboardEvent): void {
  if (key.repeat && key.key === 'Enter' && !(key.target instanceof HTMLTextAreaElement)) swallow(key);
}

document.addEventListener('click', onClick, { capture: true });
document.addEventListener('keydown', onKeyDown, { capture: true });
