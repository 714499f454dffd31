// What the browser keeps: each correction as it is made, and the file that it is about.

import { announce } from "./view.js";

const STORES = ["uploads", "corrections"];
/** A correction's key holds the start of its post, which tells one sheet or column from another. */
const KEY_CHARACTERS = 200;

let database = null;

function completed(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

function connect() {
  const request = indexedDB.open("bronca", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("uploads", { keyPath: "fingerprint" });
    request.result.createObjectStore("corrections", { keyPath: ["fingerprint", "row", "start"] });
  };
  return completed(request);
}

async function stores(mode) {
  const transaction = (await (database ??= connect())).transaction(STORES, mode);
  return STORES.map((name) => transaction.objectStore(name));
}

async function change(work) {
  const [uploads, corrections] = await stores("readwrite");
  work(uploads, corrections);
  uploads.transaction.commit();
  await completed(uploads.transaction);
  announce("kept");
}

function allOf(fingerprint) {
  // An array sorts after any number.
  return IDBKeyRange.bound([fingerprint], [fingerprint, []]);
}

export function keepUpload(fingerprint, { file, options }) {
  return change((uploads) => uploads.put({ fingerprint, file, options }));
}

/** Without `labels`, the post's correction is removed. */
export function keepCorrection(fingerprint, row, text, labels) {
  const start = text.slice(0, KEY_CHARACTERS);
  return change((_, corrections) => {
    if (labels) corrections.put({ fingerprint, row, start, labels, time: Date.now() });
    else corrections.delete([fingerprint, row, start]);
  });
}

/** The labels that were given to these posts, by row. */
export async function keptCorrections(fingerprint, texts) {
  const [, corrections] = await stores("readonly");
  const all = await completed(corrections.getAll(allOf(fingerprint)));
  const fitting = all.filter(({ row, start }) => texts[row]?.slice(0, KEY_CHARACTERS) === start);
  return new Map(fitting.map(({ row, labels }) => [row, labels]));
}

/** Each with the number of posts corrected and the time of the last, the latest first. */
export async function keptUploads() {
  const [uploads, corrections] = await stores("readonly");
  const described = async (upload) => {
    const all = await completed(corrections.getAll(allOf(upload.fingerprint)));
    return { ...upload, posts: all.length, time: all.reduce((last, { time }) => Math.max(last, time), 0) };
  };
  const all = await Promise.all((await completed(uploads.getAll())).map(described));
  return all.sort((left, right) => right.time - left.time);
}

export function forget(fingerprint) {
  return change((uploads, corrections) => {
    uploads.delete(fingerprint);
    corrections.delete(allOf(fingerprint));
  });
}
