// The presenter's view: this step and the next, the notes, the votes so far, and a clock.
import { Connection } from "./connection.js";
import { isForBrowser, keyMessage } from "./keyboard.js";
import { element, hideToken, setTheme } from "./page.js";
import { drawFrame } from "./picture.js";

/**
 * @typedef {{type: "state", theme: string, title: string, notes: string, next: string, notice: string,
 *            watchers: number, votes: number[]}} State
 * @typedef {State | {type: "close" | "pong"}} Message
 */

/** The server sends both steps side by side, as one picture. */
const both = document.createElement("canvas");
const halves = ["present", "following"].map((id) => element(id, HTMLCanvasElement));
const clockKey = `warpglass clock ${import.meta.url}`;

/** @type {(id: string, text: string) => void} */
const write = (id, text) => {
  element(id, HTMLElement).textContent = text;
};

/** @param {Message} message */
function take(message) {
  if (message.type === "close") window.close();
  if (message.type !== "state") return;
  setTheme(message.theme);
  for (const id of /** @type {const} */ (["title", "notes", "next", "notice"])) write(id, message[id]);
  element("notice", HTMLElement).hidden = !message.notice;
  const votes = message.votes.map((count, index) => `${String.fromCharCode(65 + index)}: ${count}`);
  write("audience-count", [`${message.watchers} watching`, ...votes].join("   "));
}

function showTime() {
  const seconds = Math.floor((Date.now() - Number(sessionStorage.getItem(clockKey))) / 1000);
  const time = new Date().toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
  write("clock", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} gone   ·   ${time}`);
}

const connection = new Connection("?view=presenter", {
  onMessage: (text) => take(JSON.parse(text)),
  onFrame: (frame) => {
    drawFrame(both, frame);
    halves.forEach((half, index) => {
      Object.assign(half, { width: both.width / 2, height: both.height });
      half.getContext("2d")?.drawImage(both, -index * half.width, 0);
    });
  },
});

hideToken();
if (!sessionStorage.getItem(clockKey)) sessionStorage.setItem(clockKey, String(Date.now()));
setInterval(showTime, 250);
showTime();

element("buttons", HTMLElement).addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  if (target.value === "clock") sessionStorage.setItem(clockKey, String(Date.now()));
  else connection.send({ type: "button", name: target.value });
  target.blur();
});
document.addEventListener("keydown", (event) => {
  // The notes can be copied and zoomed, and this tab has its own full screen.
  if (isForBrowser(event) || event.ctrlKey || event.metaKey || event.key === "F11") return;
  event.preventDefault();
  connection.send(keyMessage(event));
});
