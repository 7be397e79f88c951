// A browser's key events as Trap15's.

/** The debugger's own keys, which stay with the editor. */
const EDITORS_KEYS = /^(F5|F6|F9|F10|F11)$/;
/** The keys that have the same name on both sides, once any prefix is dropped. */
const PLAIN_KEYS =
  /^(?:Key|Arrow)?([A-Z]|Digit\d|F[1-9]|F1[0-2]|Left|Right|Up|Down|Home|End|Insert|Delete|Pause|PageUp|PageDown|Space|Enter|Tab|Backspace|Escape|CapsLock|NumLock|ScrollLock|Minus|Comma|Period|Slash|Backslash|Semicolon|Quote)$/;
/** @type {Record<string, string>} */
const RENAMED_KEYS = {
  Equal: "Equals",
  Backquote: "Backtick",
  BracketLeft: "OpenBracket",
  BracketRight: "CloseBracket",
  NumpadDecimal: "KeypadPoint",
};
/** What the keys type that the browser gives no character for. @type {Record<string, string>} */
const CONTROL_CHARACTERS = { Enter: "\r", Tab: "\t", Backspace: "\b", Escape: "\x1B" };
/** @type {Record<string, string>} */
const JOYSTICK = { Up: "Up", Down: "Down", Left: "Left", Right: "Right", Space: "Fire" };

/** By the key's place, since its meaning can change while it is down. @type {Map<string, string>} */
const held = new Map();

/** @param {string} code */
function keyAt(code) {
  const [, modifier, side] = code.match(/^(Shift|Control|Alt)(Left|Right)$/) ?? [];
  const [, keypad] = code.match(/^Numpad(\d|Add|Subtract|Multiply|Divide|Enter)$/) ?? [];
  if (modifier) return side + modifier;
  return keypad ? `Keypad${keypad}` : (RENAMED_KEYS[code] ?? code.match(PLAIN_KEYS)?.[1]);
}

/** None for a key that is the editor's.
 * @param {Pick<KeyboardEvent, "type" | "code" | "key" | "repeat" | "ctrlKey" | "altKey" | "metaKey">} event
 * @param {string} port The joystick that the arrows and Space work, if any.
 * @returns {object[]} */
export function keyEvents({ type, code, key: meaning, repeat, ctrlKey, altKey, metaKey }, port) {
  const down = type === "keydown";
  const character = [...meaning].length === 1 ? meaning : CONTROL_CHARACTERS[meaning];
  // Windows reports AltGr as Control with Alt.
  const isShortcut = character !== undefined && (metaKey || (ctrlKey && !altKey));
  if (down && (isShortcut || EDITORS_KEYS.test(code))) return [];

  // A letter follows the user's layout. Any other key is known by its place.
  const pressed = /^[a-z]$/i.test(meaning) ? meaning.toUpperCase() : keyAt(code);
  const key = down ? pressed : held.get(code);
  if (down && key) held.set(code, key);
  else held.delete(code);

  const input = key && port && !repeat ? JOYSTICK[key] : undefined;
  return [
    ...(key ? [{ Key: { key, down } }] : []),
    ...(input ? [{ Joystick: { port, input, down } }] : []),
    ...(down && character ? [{ Character: character }] : []),
  ];
}
