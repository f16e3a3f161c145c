// Takes photos, folders and zips, and turns many into a batch.

import { upload } from "./api.js";
import { onDrop } from "./dom.js";

/** @typedef {{file: File, path: string}} Picked a file, and its path from the folder that was chosen */

const photoName = /\.(jpe?g|jpe|jfif|png|webp|tiff?|bmp|gif|hei[cf]|hif|avif)$/i;
const videoName = /\.(mp4|m4v|mov|avi|mkv|webm|ts|mts|m2ts|wmv|mpe?g|3gp)$/i;
const metadataName = /\.(csv|tsv|gpx)$/i;
export const zipName = /\.zip$/i;
const BATCHES = "/api/v1/batches";

/**
 * A file that was chosen itself counts. Of those in a folder, only the photos and the zips do.
 * @param {Picked} picked
 */
const counts = ({ path }) => !path.includes("/") || photoName.test(path) || zipName.test(path);

/**
 * A batch also takes the videos, tables and tracks in a folder.
 * @param {Picked} picked
 */
const countsInBatch = (picked) => counts(picked) || videoName.test(picked.path) || metadataName.test(picked.path);

/** @param {Picked} picked */
const isShown = ({ path }) => !/\/(\.|thumbs\.db$|desktop\.ini$)/i.test(path);

/**
 * Returns the files of a file input, which may have chosen a folder.
 * @param {Iterable<File>} files
 * @returns {Picked[]}
 */
export function filesOfInput(files) {
  return [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name })).filter(isShown);
}

/**
 * Returns the files that were dropped, with the photos in dropped folders. Call it while the event
 * is being handled.
 * @param {DataTransfer} transfer
 * @returns {Promise<Picked[]>}
 */
export async function filesOfDrop(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return filesOfInput(transfer.files);
  return (await Promise.all(entries.map(filesBelow))).flat().filter(isShown);
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Picked[]>}
 */
async function filesBelow(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (const found = []; ; ) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found.flat(2);
    found.push(await Promise.all(some.map(filesBelow)));
  }
}

/**
 * Takes what is chosen in a zone's inputs, or dropped anywhere on the page.
 * @param {HTMLElement} zone
 * @param {(picking: Picked[] | Promise<Picked[]>) => void} take
 * @param {HTMLElement} [area] where files may be dropped
 */
export function onPick(zone, take, area = document.documentElement) {
  for (const input of zone.querySelectorAll("input")) {
    input.addEventListener("change", () => {
      if (input.files?.length) take(filesOfInput(input.files));
      input.value = "";
    });
  }
  onDrop(area, (_, transfer) => take(filesOfDrop(transfer)), zone);
}

/**
 * Reports whether the files are anything but one photo.
 * @param {Picked[]} picked
 */
export const isBatch = (picked) => picked.length !== 1 || !counts(picked[0]) || [zipName, videoName, metadataName].some((name) => name.test(picked[0].path));

/**
 * Uploads the files with some more fields, and returns the id of the task that has taken them.
 * @param {string} url
 * @param {Picked[]} picked
 * @param {Record<string, string>} fields
 * @param {import("./sending.js").Watch} watch
 * @returns {Promise<string>}
 */
export async function uploadPhotos(url, picked, fields, watch) {
  const isSent = url === BATCHES ? countsInBatch : counts;
  if (!picked.some(isSent)) throw new Error("There are no photos in that folder.");
  if (picked.filter(isSent).every(({ path }) => metadataName.test(path))) throw new Error("A table or a track has no photos. Drop it together with them.");
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  const others = Map.groupBy(picked.filter((one) => !isSent(one)), ({ path }) => `a${/\.\w{1,8}$/.exec(path.toLowerCase()) ?? ""}`);
  form.append("unsent", [...others].slice(0, 40).map(([name, files]) => `${name}=${files.length}`).join("&"));
  // A table that was chosen itself is meant, so it must be readable. It goes first, to be refused before the photos are sent.
  const tables = picked.filter(({ path }) => url === BATCHES && metadataName.test(path) && !path.includes("/"));
  for (const { file } of tables) form.append("metadata", file);
  for (const { file, path } of picked.filter((one) => isSent(one) && !tables.includes(one))) form.append(zipName.test(path) ? "zip" : "photo", file, path);
  return (await upload(url, form, watch)).id;
}

/**
 * Uploads the files, and returns the address of the batch's page.
 * @param {Picked[]} picked
 * @param {Record<string, string>} options
 * @param {import("./sending.js").Watch} watch
 */
export const startBatch = async (picked, options, watch) => `/batches/${await uploadPhotos(BATCHES, picked, options, watch)}`;
