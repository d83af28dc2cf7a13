// The mouse, a pen and fingers. One finger is the left button. Two drag with the middle one, or pinch for the wheel.
import { modifiersOf } from "./keyboard.js";

/** @typedef {import("./connection.js").Connection} Connection */
/** @typedef {{x: number, y: number}} Point */

const LEFT = 1;
const MIDDLE = 4;
const ZOOM_PER_NOTCH = 1.2;

class Fingers {
  /** @type {Map<number, Point>} */
  #down = new Map();
  /** @type {"none" | "undecided" | "pressing" | "two" | "pinching" | "spent"} */
  #gesture = "none";
  #start = { x: 0, y: 0 };
  #spread = 0;
  #timer = 0;
  #send;

  /** @param {(at: Point, buttons: number, wheel?: number) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * @param {number} id
   * @param {Point} at
   */
  touch(id, at) {
    this.#down.set(id, at);
    if (this.#down.size === 1) {
      // The press waits a moment, since this may be the first finger of two.
      this.#gesture = "undecided";
      this.#start = at;
      this.#send(at, 0);
      this.#timer = setTimeout(() => this.#press(), 120);
    } else if (this.#down.size === 2) {
      clearTimeout(this.#timer);
      this.#gesture = "two";
      const { centre, spread } = this.#pair();
      this.#spread = spread;
      this.#send(this.#start, 0);
      this.#send(centre, 0);
      this.#send(centre, MIDDLE);
    }
  }

  /**
   * @param {number} id
   * @param {Point} at
   */
  move(id, at) {
    if (!this.#down.has(id)) return;
    this.#down.set(id, at);
    if (Math.hypot(at.x - this.#start.x, at.y - this.#start.y) > 10) this.#press();
    if (this.#gesture === "pressing") {
      this.#start = at;
      this.#send(at, LEFT);
    }
    if (this.#gesture !== "two" && this.#gesture !== "pinching") return;
    const { centre, spread } = this.#pair();
    const notches = Math.log(spread / this.#spread) / Math.log(ZOOM_PER_NOTCH);
    // Fingers that drag never keep quite the same distance.
    if (Math.abs(notches) > 1) this.#gesture = "pinching";
    if (this.#gesture === "two") {
      this.#send(centre, MIDDLE);
    } else {
      this.#spread = spread;
      this.#send(centre, 0, notches);
    }
  }

  /** @param {number} id */
  lift(id) {
    if (!this.#down.has(id)) return;
    this.#press();
    const last = this.#gesture === "two" || this.#gesture === "pinching" ? this.#pair().centre : this.#start;
    if (this.#gesture !== "spent") this.#send(last, 0);
    this.#down.delete(id);
    this.#gesture = this.#down.size > 0 ? "spent" : "none";
  }

  #press() {
    if (this.#gesture !== "undecided") return;
    clearTimeout(this.#timer);
    this.#gesture = "pressing";
    this.#send(this.#start, LEFT);
  }

  #pair() {
    const [a, b] = this.#down.values();
    return {
      centre: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 },
      spread: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1),
    };
  }
}

/**
 * @param {Connection} connection
 * @param {HTMLCanvasElement} canvas It lies at the page's top left corner.
 */
export function forwardPointer(connection, canvas) {
  /** @type {(event: MouseEvent) => Point} */
  const pointOf = (event) => ({ x: event.clientX, y: event.clientY });
  /** @param {MouseEvent} event */
  const messageOf = (event) => ({
    type: "pointer",
    ...pointOf(event),
    ...modifiersOf(event),
    buttons: event.buttons,
  });
  const fingers = new Fingers((at, buttons, wheel = 0) =>
    connection.send({ type: "pointer", ...at, buttons, wheel }),
  );

  /** @param {PointerEvent} event */
  const forward = (event) => {
    // A drag goes on outside the page.
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    if (event.pointerType !== "touch") connection.send(messageOf(event));
    else if (event.type === "pointerdown") fingers.touch(event.pointerId, pointOf(event));
    else if (event.type === "pointermove") fingers.move(event.pointerId, pointOf(event));
    else fingers.lift(event.pointerId);
  };
  canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = forward;
  canvas.onpointerleave = (event) => {
    if (event.pointerType !== "touch") connection.send({ type: "left" });
  };

  /** @param {WheelEvent} event */
  const turnWheel = (event) => {
    event.preventDefault();
    // A touchpad's pinch comes as small turns of the wheel, with Ctrl.
    const isPinch = event.ctrlKey && Math.abs(event.deltaY) < 50;
    const unitsPerNotch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? (isPinch ? 18 : 110) : 3;
    connection.send({ ...messageOf(event), ctrl: false, wheel: -event.deltaY / unitsPerNotch });
  };
  canvas.addEventListener("wheel", turnWheel, { passive: false });
  // The browser would take the keyboard away, paste on a middle click, and show its own menu.
  for (const type of ["mousedown", "mouseup", "auxclick", "contextmenu"]) {
    canvas.addEventListener(type, (event) => event.preventDefault());
  }
}
