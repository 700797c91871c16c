// A photo with no more pixels than a ruling needs. `python -m calibration.benchmark reduced` measures what is lost.

const LONGEST_PX = 3200;
const QUALITY = 0.88;
const SMALL_BYTES = 700_000;

/** The file itself if it is small, has pages, or is of a kind that this browser cannot decode. */
export async function reduced(file) {
  if (file.size < SMALL_BYTES || !/^image\/(jpeg|png|webp|hei[cf])$/.test(file.type)) return file;
  try {
    const picture = await createImageBitmap(file);
    const scale = Math.min(1, LONGEST_PX / Math.max(picture.width, picture.height));
    const [width, height] = [picture.width, picture.height].map((side) => Math.round(side * scale));
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff", imageSmoothingQuality: "high" });
    context.fillRect(0, 0, width, height);
    context.drawImage(picture, 0, 0, width, height);
    picture.close();
    const smaller = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
    return smaller.size < file.size ? smaller : file;
  } catch {
    return file;
  }
}
