// Collecting sheets that are held under the camera one after another. Each is taken once it lies still.

import { upload } from "../api.js";
import { openDialog } from "../dialog.js";
import { html } from "../dom.js";
import { stayAwake } from "../live/awake.js";
import { openStream } from "../live/camera.js";
import { rest } from "../live/follow.js";
import { jpegMaker } from "../live/jpeg.js";
import { chosenCamera } from "../live/kept.js";

const [WIDTH, HEIGHT] = [96, 72];
const LOOK_MS = 150;
const STILL_LOOKS = 4;
const CHANGE = 14; // grey levels between neighbouring pixels, which flicker and exposure leave nearly alone
const MOST_CHANGED = 0.004;
const LONGEST_PX = 3200;
const INSECURE = "A browser gives its camera only over HTTPS, or on the referee’s own computer. Add photos instead.";

/** Makes a function that tells whether the picture has changed since it was last asked. */
function motionOf(video) {
  const context = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT }).getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  let before = [];
  return () => {
    context.drawImage(video, 0, 0, WIDTH, HEIGHT);
    const { data } = context.getImageData(0, 0, WIDTH, HEIGHT);
    const edges = Array.from({ length: WIDTH * HEIGHT - 1 }, (_, at) => data[4 * at + 5] - data[4 * at + 1]);
    const changed = edges.filter((edge, at) => !(Math.abs(edge - before[at]) < CHANGE + 0.4 * Math.abs(edge))).length;
    before = edges;
    return changed > MOST_CHANGED * edges.length;
  };
}

function beep(audio, hertz) {
  const [tone, volume] = [new OscillatorNode(audio, { frequency: hertz }), new GainNode(audio, { gain: 0.2 })];
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.15);
}

export async function openCamera(store) {
  const video = Object.assign(html("video", { class: "tournament-camera", playsinline: true, autoplay: true, "aria-label": "The camera" }), { muted: true });
  const [said, out] = [html("p", { class: "lead", role: "status" }, "Lay one sheet under the camera, and let go."), html("p", { class: "small" })];
  const [stop, audio] = [new AbortController(), new AudioContext()];
  const { signal } = stop;
  openDialog("Collect the sheets", [said, out, video], { onClose: () => (stop.abort(), audio.close()) });
  const tell = () => (out.textContent = store.pile.headline);
  store.addEventListener("change", tell, { signal });
  tell();
  let stream;
  try {
    if (!navigator.mediaDevices) throw new Error(INSECURE);
    video.srcObject = stream = await openStream(chosenCamera.get());
    await video.play();
    stayAwake(signal);
    await collect(jpegMaker(signal, () => null), motionOf(video));
  } catch (error) {
    said.textContent = error.message;
  }
  for (const track of stream?.getTracks() ?? []) track.stop();

  async function collect(jpegOf, hasMoved) {
    for (let still = 0; !signal.aborted; await rest(LOOK_MS)) {
      still = hasMoved() ? 0 : still + 1;
      if (still !== STILL_LOOKS) continue;
      const jpeg = await jpegOf(video, LONGEST_PX);
      if (!jpeg) still = 0;
      else await take(new File([jpeg], "Camera"));
    }
  }

  async function take(file) {
    const watch = { onProgress() {}, signal: new AbortController().signal };
    const sent = upload(`${store.path}/sheets?camera&source=Camera`, file, watch);
    const { words, is_news } = await sent.catch((error) => ({ words: error.message }));
    if (!words || signal.aborted) return;
    said.textContent = words;
    beep(audio, is_news ? 880 : 330);
    store.refresh();
  }
}
