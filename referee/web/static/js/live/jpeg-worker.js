// Encodes each frame that it is given. See jpeg.js.

const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });

async function encode({ frame, width, height, quality }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.drawImage(frame, 0, 0, width, height);
  frame.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality });
}

onmessage = async ({ data }) => postMessage(await encode(data).catch(() => null));
