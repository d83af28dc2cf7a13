// The audience's page: the picture, and the question's choices to vote on.
import { Connection } from "./connection.js";
import { element, setTheme } from "./page.js";
import { drawFrame } from "./picture.js";

/**
 * @typedef {{id: number, text: string, choices: string[], closed: boolean, chosen?: number,
 *            votes?: number[], right?: number}} Question
 * @typedef {{type: "state", title: string, theme: string, paused: boolean, question: Question | null}
 *           | {type: "pong"}} Message
 */

const canvas = element("picture", HTMLCanvasElement);

/** A random name, which says nothing of who the voter is. It is kept so that a reload gives no second vote. */
function voterName() {
  const fresh = crypto.getRandomValues(new Uint32Array(3)).join("-");
  try {
    localStorage.setItem("warpglass voter", localStorage.getItem("warpglass voter") ?? fresh);
    return localStorage.getItem("warpglass voter");
  } catch {
    return fresh; // The browser is set to store nothing.
  }
}

/**
 * @param {Question} question
 * @param {number} index
 */
function choiceButton({ id, choices, closed, chosen, votes, right }, index) {
  const button = document.createElement("button");
  for (const text of [String.fromCharCode(65 + index), choices[index], String(votes?.[index] ?? "")]) {
    button.appendChild(document.createElement("span")).textContent = text;
  }
  button.disabled = closed;
  button.setAttribute("aria-pressed", String(index === chosen));
  button.classList.toggle("right", index === right);
  const total = votes?.reduce((sum, count) => sum + count) || 1;
  button.style.setProperty("--fraction", `${(100 * (votes?.[index] ?? 0)) / total}%`);
  button.addEventListener("click", () => connection.send({ type: "vote", question: id, choice: index }));
  return button;
}

/** @param {Message} message */
function take(message) {
  if (message.type !== "state") return;
  const { question } = message;
  document.title = message.title;
  setTheme(message.theme);
  element("paused", HTMLElement).hidden = !message.paused;
  element("poll", HTMLElement).hidden = !question;
  if (!question) return;
  element("question", HTMLElement).textContent = question.text;
  element("choices", HTMLElement).replaceChildren(
    ...question.choices.map((_, index) => choiceButton(question, index)),
  );
  const open =
    question.chosen === undefined
      ? "Choose one. Your vote is anonymous."
      : "Your vote is in. You can change it until the answer is shown.";
  element("hint", HTMLElement).textContent = question.closed ? "Voting has closed." : open;
}

const name = voterName();
const connection = new Connection("", {
  onOpen: () => connection.send({ type: "voter", name }),
  onFrame: (frame) => drawFrame(canvas, frame),
  onMessage: (text) => take(JSON.parse(text)),
});

canvas.addEventListener("dblclick", () =>
  document.fullscreenElement ? document.exitFullscreen() : canvas.requestFullscreen(),
);
