// What all three pages share: finding elements, the theme, hiding the token, and a message at the foot.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${id}`);
  return found;
}

/** @param {string} theme */
export function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
}

/** The address bar may be on the projector. The tab keeps the token, for a reload; see refused.js. */
export function hideToken() {
  sessionStorage.setItem(`warpglass ${location.pathname}`, location.search);
  history.replaceState(null, "", location.pathname);
}

const toast = element("toast", HTMLOutputElement);
let toastTimer = 0;

/**
 * A browser allows some things only straight after a click, so a message may have a button that does them.
 * @param {string} text
 * @param {{seconds?: number, button?: string, action?: () => void}} [options] With no seconds, it stays.
 */
export function showToast(text, { seconds, button, action } = {}) {
  clearTimeout(toastTimer);
  toast.replaceChildren(text);
  toast.hidden = false;
  if (seconds) toastTimer = setTimeout(hideToast, 1000 * seconds);
  if (!button) return;
  const pressed = toast.appendChild(document.createElement("button"));
  pressed.textContent = button;
  pressed.addEventListener("click", () => {
    hideToast();
    action?.();
  });
}

export function hideToast() {
  toast.hidden = true;
}
