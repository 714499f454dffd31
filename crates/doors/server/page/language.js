// Sentences, figures and dates in the user's language.

import { PAGE_WORDING } from "./wording.js";
import { READING_WORDING } from "./wording-reading.js";

const WORDING = { ...PAGE_WORDING, ...READING_WORDING };
const LANGUAGES = ["es", "en"];
const KEPT_AS = "bronca-language";

export let language = keptLanguage() ?? (navigator.language.startsWith("en") ? "en" : "es");
document.documentElement.lang = language;

// A browser that is set to keep nothing throws at the mere mention of localStorage.
function keptLanguage() {
  try {
    return LANGUAGES.find((known) => known === localStorage.getItem(KEPT_AS));
  } catch {
    return undefined;
  }
}

export function switchLanguage() {
  document.documentElement.lang = language = LANGUAGES.find((other) => other !== language);
  try {
    localStorage.setItem(KEPT_AS, language);
  } catch {
    // The choice then lasts until a reload.
  }
}

function locale() {
  return language === "es" ? "es-MX" : "en";
}

export function canSay(name) {
  return Object.hasOwn(WORDING, name);
}

export function say(name, values = {}) {
  const sentence = WORDING[name][LANGUAGES.indexOf(language)];
  return sentence.replace(/\{(\w+)\}/g, (_, key) => values[key].toLocaleString(locale()));
}

/** The ready models' labels are translated. Any other keeps the name that its owner gave it. */
export function nameOf(head) {
  return canSay(`label.${head.name}`) ? say(`label.${head.name}`) : head.name;
}

export function verdictOn(head, holds) {
  if (holds) return nameOf(head);
  return head.name === "aggressive" ? say("notAggressive") : say("notLabel", { label: nameOf(head) });
}

export function figure(number) {
  return number.toLocaleString(locale());
}

export function moment(milliseconds) {
  return new Date(milliseconds).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });
}

/** In whole points, of which a probability has as many as its threshold only if it reaches it. */
export function percent(probability, threshold) {
  const line = threshold > 0 ? Math.max(1, Math.round(threshold * 100)) : 0;
  const rounded = Math.round(probability * 100);
  const points = probability >= threshold ? Math.max(rounded, line) : Math.min(rounded, line - 1);
  return (points / 100).toLocaleString(locale(), { style: "percent" });
}
