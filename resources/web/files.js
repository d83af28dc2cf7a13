// Files and the clipboard, in both directions.
import { hideToast, showToast } from "./page.js";

/** @type {(name: string) => string} */
const addressOf = (name) => `file?name=${encodeURIComponent(name)}`;

/**
 * @param {string} address
 * @param {string} name
 */
function save(address, name) {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}

/** @param {string} name It is relative to the served folder. */
export function download(name) {
  // A browser may hold back a download that no click has asked for, so there is a button too.
  const start = () => save(addressOf(name), "");
  start();
  showToast(`${name} is on its way to your downloads.`, {
    seconds: 6,
    button: "Download again",
    action: start,
  });
}

/**
 * Unlike fetch, XMLHttpRequest tells of an upload's progress.
 * @param {File} file
 * @param {string} address
 * @returns {Promise<void>}
 */
function put(file, address) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) =>
      showToast(`Sending ${file.name}: ${Math.floor((100 * loaded) / total)}%`, {
        button: "Cancel",
        action: () => request.abort(),
      });
    request.onload = () => {
      const isOurs = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
      if (request.status === 201) resolve();
      else
        reject(new Error(isOurs ? request.responseText : `A proxy answered with status ${request.status}.`));
    };
    request.onerror = () =>
      reject(new Error("The connection dropped, or it is a folder: drop the files that are in it."));
    request.onabort = () => reject(new Error("You cancelled it."));
    request.open("PUT", address);
    request.send(file);
  });
}

/**
 * Returns the names that the files have on the server; or none, if one has failed.
 * @param {File[]} files
 * @param {string} folder
 * @param {number} maxBytes
 * @returns {Promise<string[]>}
 */
export async function upload(files, folder, maxBytes) {
  const names = [];
  for (const file of files) {
    const name = `${folder}/${file.name}`;
    try {
      if (file.size > maxBytes)
        throw new Error(`It is over the limit of ${maxBytes / 1e9} GB. Copy it with scp instead.`);
      const exists = (await fetch(addressOf(name), { method: "HEAD" })).ok;
      if (exists && !confirm(`${file.name} is on the server already. Replace it?`)) continue;
      await put(file, addressOf(name) + (exists ? "&replace=1" : ""));
      names.push(name);
    } catch (error) {
      showToast(`${file.name} was not sent. ${error instanceof Error ? error.message : ""}`, {
        button: "Close",
      });
      return [];
    }
  }
  hideToast();
  return names;
}

/**
 * @param {string} text
 * @returns {Promise<void>}
 */
async function writeText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page that came over plain HTTP from another machine has only this way.
  /** @type {(event: ClipboardEvent) => void} */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!isCopied) throw new Error("The browser did not allow it.");
}

/** @param {string | Blob} content Text, or a PNG. */
export function copy(content) {
  if (content instanceof Blob && !navigator.clipboard) {
    save(URL.createObjectURL(content), "picture.png");
    showToast("Without TLS a page may not copy pictures, so this one is in your downloads.", { seconds: 6 });
    return;
  }
  const write = () =>
    content instanceof Blob
      ? navigator.clipboard.write([new ClipboardItem({ "image/png": content })])
      : writeText(content);
  write().catch(() =>
    showToast("The browser wants a click before it copies.", { seconds: 10, button: "Copy", action: write }),
  );
}
