// Keys and text. Text goes through a hidden box, so that dead keys, input methods and touch keyboards work.

/** @typedef {import("./connection.js").Connection} Connection */

/**
 * A Mac's Command key stands for Ctrl. AltGr, which some systems report as Ctrl and Alt, is neither.
 * @param {KeyboardEvent | MouseEvent} event
 */
export function modifiersOf(event) {
  const altGraph = event.getModifierState("AltGraph");
  return {
    ctrl: (event.ctrlKey || event.metaKey) && !altGraph,
    shift: event.shiftKey,
    alt: event.altKey && !altGraph,
    altGraph,
  };
}

/** @param {KeyboardEvent} event */
export function keyMessage(event) {
  const { key, code, repeat } = event;
  return { type: "key", key, code, repeat, down: event.type === "keydown", ...modifiersOf(event) };
}

/**
 * @param {Connection} connection
 * @param {string} key
 */
export function tapKey(connection, key) {
  connection.send({ type: "key", key, down: true });
}

/**
 * Whether it is Ctrl with that Latin letter; or on a layout with no such letters, with the key in its place.
 * @param {KeyboardEvent} event
 * @param {string} letter
 */
function isChord(event, letter) {
  const pressed = /^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "");
  return modifiersOf(event).ctrl && pressed.toUpperCase() === letter;
}

/**
 * Pasting must stay the browser's, since only that gives the page the clipboard. So do reloading and changing tabs.
 * @param {KeyboardEvent} event
 */
export function isForBrowser(event) {
  const isPaste = isChord(event, "V") || (event.shiftKey && event.key === "Insert");
  const changesTab = event.ctrlKey && ["Tab", "PageUp", "PageDown"].includes(event.key);
  return isPaste || changesTab || isChord(event, "R") || event.key === "F12";
}

/**
 * @param {Connection} connection
 * @param {HTMLTextAreaElement} box
 * @param {() => boolean} isTyping Whether a text box of the frame has the keyboard.
 */
export function forwardKeyboard(connection, box, isTyping) {
  box.addEventListener("keydown", (event) => {
    // Safari marks the Enter that ends a composition only by this key code.
    const isComposing = event.isComposing || event.keyCode === 229;
    if (isForBrowser(event) || (isComposing && isTyping())) return;
    const message = keyMessage(event);
    connection.send(message);
    const mayType = [...event.key].length === 1 || ["Dead", "Process", "Unidentified"].includes(event.key);
    if (!mayType || (message.ctrl && !message.alt) || (message.alt && !isTyping())) event.preventDefault();
  });
  box.addEventListener("keyup", (event) => connection.send(keyMessage(event)));

  // A touch keyboard may send these two as edits alone.
  box.addEventListener("beforeinput", (event) => {
    const key = { deleteContentBackward: "Backspace", insertLineBreak: "Enter" }[event.inputType];
    if (!key || event.isComposing) return;
    event.preventDefault();
    tapKey(connection, key);
  });
  const sendText = () => {
    if (box.value) connection.send({ type: "text", text: box.value });
    box.value = "";
  };
  box.addEventListener("input", (event) => event instanceof InputEvent && !event.isComposing && sendText());
  box.addEventListener("compositionend", sendText);

  for (const type of ["focus", "blur"]) {
    window.addEventListener(type, () => connection.send({ type: "focus", focused: type === "focus" }));
  }
  // The page has nothing else to type in, so the box takes the keyboard back from any button.
  document.addEventListener("click", () => box.focus());
  box.focus();
}
