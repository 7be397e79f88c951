// Sorts out whose each key is, before egui sees it.

/** @param {() => boolean} isInUse Otherwise every key is the browser's. */
export function adaptKeyboard(isInUse) {
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    if (!isInUse()) return;
    if (typesWithAltGr(event)) passOnAsPlainKey(event);
    else keepFromBrowser(event);
  };
  addEventListener("keydown", onKeyDown, true);
}

/** Where the browser allows it, a game in full screen gets Esc, and holding that key leaves. */
export async function claimEscape() {
  const { keyboard } = /** @type {{keyboard?: {lock?: (keys: string[]) => Promise<void>}}} */ (navigator);
  await keyboard?.lock?.(["Escape"]);
}

/** On Windows, Ctrl+Alt is the same as AltGr, which types `#`, `@` or `{` on many layouts. @param {KeyboardEvent} event */
function typesWithAltGr(event) {
  if (!event.ctrlKey || !event.altKey) return false;
  return event.getModifierState("AltGraph") || /^\P{Letter}$/u.test(event.key);
}

/** egui would take it for a shortcut. @param {KeyboardEvent} event */
function passOnAsPlainKey(event) {
  event.stopPropagation();
  const { key, code, repeat } = event;
  event.target?.dispatchEvent(new KeyboardEvent("keydown", { key, code, repeat }));
  // While text is edited, egui reads it from a hidden field, where not every system types with Ctrl down.
  if (event.target instanceof HTMLInputElement && [...key].length === 1) {
    event.preventDefault();
    document.execCommand("insertText", false, key);
  }
}

/**
 * Leaves the browser only the clipboard, its address bar and tabs, its tools and a forced reload.
 * @param {KeyboardEvent} event
 */
function keepFromBrowser(event) {
  const isCommand = event.ctrlKey || event.metaKey;
  // On a layout that is not Latin, a shortcut goes by the key's place.
  const key = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  const left = event.shiftKey ? /^Key[IJRV]$/ : /^(Key[CLVX]|Digit[1-9]|Insert)$/;
  const isTaken = isCommand
    ? event.altKey || !left.test(key)
    : /^(F\d+|Page(Up|Down)|Home|End|Escape|Alt)$/.test(event.key);
  if (isTaken) event.preventDefault();
}
