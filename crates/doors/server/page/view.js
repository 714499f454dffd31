// What all parts of the page do to the document. A post only ever becomes text nodes, never markup.

import { say } from "./language.js";

export function byId(id) {
  return document.getElementById(id);
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(properties, ...children) {
  return element("button", { type: "button", ...properties }, ...children);
}

/**
 * The parts hear of each other by these events:
 * "opened": another review is on show, or none; "relist": its posts are to be chosen and ranked again;
 * "redraw": labels, thresholds or the language changed; "kept": what the browser keeps changed.
 */
export function announce(...events) {
  for (const name of events) document.dispatchEvent(new Event(name));
}

export function on(name, listener) {
  document.addEventListener(name, listener);
}

/** Stays in view wherever the page is scrolled to. */
export function warn(message) {
  byId("warning-text").textContent = message;
  byId("warning").hidden = !message;
}

/** A click starts `work`, unless it is still at it. `disabled` would take the keyboard's focus away. */
export function onClickAwait(control, work) {
  control.addEventListener("click", async () => {
    if (control.getAttribute("aria-busy")) return;
    control.setAttribute("aria-busy", "true");
    warn("");
    try {
      await work();
    } catch (error) {
      warn(error.message);
    }
    control.removeAttribute("aria-busy");
  });
}

/** Calls `work` once the user has stopped typing for a moment. */
export function afterPause(work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, 150);
  };
}

export function translate() {
  for (const part of document.querySelectorAll("[data-say]")) part.textContent = say(part.dataset.say);
  for (const part of document.querySelectorAll("[data-hint]")) part.placeholder = part.ariaLabel = say(part.dataset.hint);
}

byId("dismiss").addEventListener("click", () => warn(""));
