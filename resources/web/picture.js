// Draws the server's frames on a canvas. tiled_picture.h gives their format.

/** @typedef {{x: number, y: number, width: number, height: number, image: ImageBitmap}} Tile */
/** @typedef {{width: number, height: number, tiles: Tile[]}} Frame */

/**
 * The browser decodes the tiles side by side, on threads of its own.
 * @param {ArrayBuffer} bytes
 * @returns {Promise<Frame>}
 */
export async function decodeFrame(bytes) {
  const view = new DataView(bytes);
  /** @type {(at: number) => number} */
  const number = (at) => view.getUint16(at, true);
  /** @type {Promise<Tile>[]} */
  const tiles = [];
  for (let at = 5; at < bytes.byteLength; ) {
    const place = { x: number(at), y: number(at + 2), width: number(at + 4), height: number(at + 6) };
    const jpeg = new Uint8Array(bytes, at + 12, view.getUint32(at + 8, true));
    tiles.push(
      createImageBitmap(new Blob([jpeg], { type: "image/jpeg" })).then((image) => ({ ...place, image })),
    );
    at += 12 + jpeg.length;
  }
  return { width: number(1), height: number(3), tiles: await Promise.all(tiles) };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Frame} frame
 */
export function drawFrame(canvas, { width, height, tiles }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { alpha: false });
  for (const tile of tiles) {
    context?.drawImage(tile.image, tile.x, tile.y, tile.width, tile.height);
    tile.image.close();
  }
}
