// The page that shows the whole window, and controls it.
import { Connection } from "./connection.js";
import { copy, download, upload } from "./files.js";
import { forwardKeyboard, tapKey } from "./keyboard.js";
import { element, hideToken, setTheme, showToast } from "./page.js";
import { drawFrame } from "./picture.js";
import { forwardPointer } from "./pointer.js";

/**
 * @typedef {{type: "state", title: string, theme: string, cursor: string, typing: boolean, presenting: boolean,
 *            uploadFolder: string, uploadLimit: number}} State
 * @typedef {State | {type: "copy", text: string} | {type: "download", name: string}
 *           | {type: "fullScreen" | "presenterView" | "pickFiles" | "pong"}} Message
 */

const canvas = element("picture", HTMLCanvasElement);
const box = element("typing", HTMLTextAreaElement);
const picker = element("picker", HTMLInputElement);
const clicker = element("clicker", HTMLElement);
const presenterViewAddress = `${location.href.split("#")[0]}&view=presenter`;
/** @type {State | undefined} */
let state;
let hasBeenTouched = false;

const connection = new Connection("", {
  onOpen: () => {
    sendSurface();
    connection.send({ type: "focus", focused: true });
  },
  onFrame: (frame) => {
    drawFrame(canvas, frame);
    // A picture of the right size lies on the screen's own pixels. Any other is stretched over the page.
    const fits =
      Math.abs(frame.width - innerWidth * devicePixelRatio) <= 1 &&
      Math.abs(frame.height - innerHeight * devicePixelRatio) <= 1;
    canvas.style.width = fits ? `${frame.width / devicePixelRatio}px` : "";
    canvas.style.height = fits ? `${frame.height / devicePixelRatio}px` : "";
  },
  onMessage: (text) => take(JSON.parse(text)),
  onImage: copy,
});

function sendSurface() {
  connection.send({ type: "surface", width: innerWidth, height: innerHeight, ratio: devicePixelRatio });
}

/** A window that moves to another screen may keep its size, and change only its pixels. */
function watchPixelRatio() {
  const follow = () => {
    sendSurface();
    watchPixelRatio();
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", follow, { once: true });
}

async function enterFullScreen() {
  await document.documentElement.requestFullscreen();
  // Where the browser allows it, Esc then belongs to the lecture, and holding it leaves full screen.
  /** @type {Navigator & {keyboard?: {lock(keys: string[]): Promise<void>}}} */ (navigator).keyboard
    ?.lock(["Escape"])
    .catch(() => {});
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else
    enterFullScreen().catch(() =>
      showToast("The browser wants a click first.", {
        seconds: 10,
        button: "Full screen",
        action: enterFullScreen,
      }),
    );
}

function openPresenterView() {
  const openTab = () => window.open(presenterViewAddress, "warpglass presenter");
  const offer = { seconds: 10, button: "Open the notes", action: openTab };
  // A page that fills the screen is probably on the projector.
  if (document.fullscreenElement) showToast("The notes would open on this screen.", offer);
  else if (!openTab()) showToast("The browser wants a click first.", offer);
}

function pickFiles() {
  try {
    picker.showPicker();
  } catch {
    showToast("The browser wants a click first.", {
      seconds: 10,
      button: "Choose files",
      action: () => picker.click(),
    });
  }
}

/** @param {State} next */
function showState(next) {
  const before = state;
  state = next;
  document.title = next.title;
  setTheme(next.theme);
  canvas.style.cursor = next.cursor;
  clicker.hidden = !(next.presenting && hasBeenTouched);
  box.inputMode = next.typing ? "text" : "none";
  if (hasBeenTouched && next.typing !== before?.typing) {
    // A tablet shows or hides its keyboard only when the focus changes.
    box.blur();
    box.focus();
  }
  if (!before && next.presenting) {
    showToast(
      "N: your notes, in a second tab  ·  F11: full screen  ·  Q: the audience's link  ·  F1: all keys",
      {
        seconds: 6,
      },
    );
  } else if (before && next.presenting && !before.presenting) {
    enterFullScreen().catch(() => {});
  } else if (before?.presenting && !next.presenting && document.fullscreenElement) {
    document.exitFullscreen();
  }
}

/** @param {Message} message */
function take(message) {
  if (message.type === "state") showState(message);
  if (message.type === "copy") copy(message.text);
  if (message.type === "download") download(message.name);
  if (message.type === "fullScreen") toggleFullScreen();
  if (message.type === "presenterView") openPresenterView();
  if (message.type === "pickFiles") pickFiles();
}

/** @param {FileList | null | undefined} list */
async function sendFiles(list) {
  const maxFiles = 500;
  if (!state || !list?.length) return;
  if (list.length > maxFiles)
    return showToast(`At most ${maxFiles} files can be sent at once.`, { seconds: 6 });
  connection.send({
    type: "uploaded",
    names: await upload([...list], state.uploadFolder, state.uploadLimit),
  });
}

hideToken();
forwardKeyboard(connection, box, () => state?.typing ?? false);
forwardPointer(connection, canvas);
window.addEventListener("resize", sendSurface);
watchPixelRatio();

canvas.addEventListener("pointerdown", (event) => {
  box.focus();
  hasBeenTouched ||= event.pointerType === "touch";
  clicker.hidden = !(state?.presenting && hasBeenTouched);
});
clicker.addEventListener(
  "click",
  ({ target }) => target instanceof HTMLButtonElement && tapKey(connection, target.value),
);

box.addEventListener("paste", (event) => {
  const maxBytes = 3.9e6; // The server's limit on a message is a little more.
  const text = event.clipboardData?.getData("text/plain") ?? "";
  event.preventDefault();
  if (!state?.typing && event.clipboardData?.files.length) sendFiles(event.clipboardData.files);
  else if (new Blob([JSON.stringify(text)]).size > maxBytes)
    showToast("That is too long to paste. Drop it as a file.", { seconds: 6 });
  else connection.send({ type: "paste", text });
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  sendFiles(event.dataTransfer?.files);
});
picker.addEventListener("change", async () => {
  await sendFiles(picker.files);
  picker.value = "";
});
