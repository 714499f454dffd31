// Every sentence of the page, in Spanish and in English.

const WORDING = {
  otherLanguage: ["English", "Español"],
  tagline: ["Encuentra mensajes agresivos en español de México", "Finds aggressive posts in Mexican Spanish"],
  caveat: [
    "Este modelo aprendió de la muestra incluida, escrita por un modelo de lenguaje: sus puntajes solo demuestran que todo funciona.",
    "This model learned from the built-in, model-written sample: its scores show only that everything works.",
  ],
  footer: [
    "Los textos solo van a este servidor, que no los conserva. El modelo se equivoca: revisa antes de actuar.",
    "Posts go only to this server, which does not keep them. The model makes mistakes: check before you act.",
  ],
  keyNeeded: ["Este servidor pide una clave", "This server needs a key"],
  enter: ["Entrar", "Enter"],
  wrongKey: ["La clave no es correcta.", "That is not the key."],
  unreachable: ["El servidor no responde. ¿Sigue en marcha?", "The server does not answer. Is it still running?"],
  refused: ["No se pudo completar: {reason}", "That did not work: {reason}"],

  head: ["Ver y corregir", "Show and correct"],

  postTitle: ["Un mensaje", "One post"],
  postHint: [
    "Escribe o pega un mensaje. Aquí verás qué tan probable es que sea agresivo, y por qué palabras.",
    "Type or paste a post. Here you will see how likely it is to be aggressive, and because of which words.",
  ],
  aggressive: ["Agresivo", "Aggressive"],
  notAggressive: ["No agresivo", "Not aggressive"],
  legend: [
    "Las palabras marcadas suben el puntaje. Es agresivo desde {threshold}.",
    "The marked words raise the score. It is aggressive from {threshold}.",
  ],
  unmarked: ["Es agresivo desde {threshold}.", "It is aggressive from {threshold}."],

  fileTitle: ["Un archivo", "A file"],
  drop: ["Suelta aquí un archivo, o elígelo", "Drop a file here, or choose one"],
  formats: [
    "CSV, Excel, JSON, Parquet, un archivo de Twitter o un mensaje por línea",
    "CSV, Excel, JSON, Parquet, a Twitter archive or one post a line",
  ],
  scoring: ["Calificando {name}…", "Scoring {name}…"],
  tooLarge: ["{name} pasa de {limit} MiB: usa «bronca score».", "{name} is over {limit} MiB: use “bronca score”."],
  discard: ["Tienes etiquetas sin descargar. ¿Descartarlas?", "You have labels that you have not downloaded. Discard them?"],
  reading: ["Opciones de lectura", "Reading options"],
  textColumn: ["Texto", "Text"],
  labelColumn: ["Etiqueta", "Label"],
  positive: ["Etiquetas agresivas", "Aggressive labels"],
  idColumn: ["Identificador", "Id"],
  sheet: ["Hoja", "Sheet"],
  encoding: ["Codificación", "Encoding"],
  format: ["Formato", "Format"],
  noHeader: ["La primera fila son datos", "The first row is data"],
  readAgain: ["Leer de nuevo", "Read again"],

  threshold: ["Umbral", "Threshold"],
  summary: ["{flagged} de {posts} lo alcanzan · revisados: {reviewed}", "{flagged} of {posts} reach it · reviewed: {reviewed}"],
  show: ["Mostrar", "Show"],
  ranked: ["Más agresivos primero", "Most aggressive first"],
  doubtful: ["Más cerca del umbral primero", "Nearest the threshold first"],
  reviewed: ["Solo los que revisé", "Only those I reviewed"],
  download: ["Descargar CSV", "Download CSV"],
  downloadHint: [
    "Cada mensaje lleva tu etiqueta; si no, la del archivo; si no, la del modelo. La descarga sirve para «bronca train».",
    "Each post gets your label, else the file's, else the model's. “bronca train” reads the download.",
  ],
  person: ["{id} · etiqueta tuya", "{id} · your label"],
  file: ["{id} · etiqueta del archivo", "{id} · the file's label"],
  model: ["{id} · etiqueta del modelo", "{id} · the model's label"],
  more: ["Mostrar más", "Show more"],
};

/** What takes their place for any label but `aggressive`, and then for a class. */
const OF_OTHER_LABELS = {
  postHint: [
    "Escribe o pega un mensaje. Aquí verás qué tan probable es «{head}», y por qué palabras.",
    "Type or paste a post. Here you will see how likely “{head}” is, and because of which words.",
  ],
  aggressive: ["Es «{head}»", "“{head}”"],
  notAggressive: ["No es «{head}»", "Not “{head}”"],
  legend: [
    "Las palabras marcadas suben el puntaje. Es «{head}» desde {threshold}.",
    "The marked words raise the score. It is “{head}” from {threshold}.",
  ],
  unmarked: ["Es «{head}» desde {threshold}.", "It is “{head}” from {threshold}."],
  ranked: ["Mayor puntaje primero", "Highest score first"],
};
const OF_CLASSES = {
  ...OF_OTHER_LABELS,
  legend: [
    "Las palabras marcadas suben el puntaje. El modelo elige «{chosen}».",
    "The marked words raise the score. The model picks “{chosen}”.",
  ],
  unmarked: ["El modelo elige «{chosen}».", "The model picks “{chosen}”."],
  summary: ["{flagged} de {posts} son «{head}» · revisados: {reviewed}", "{flagged} of {posts} are “{head}” · reviewed: {reviewed}"],
  doubtful: ["Más dudosos primero", "Most doubtful first"],
};

const LANGUAGES = ["es", "en"];
let language = navigator.language.startsWith("en") ? "en" : "es";
let head = "";
let ofHead = {};

export function speakOf(name, isClass) {
  head = name;
  ofHead = isClass ? OF_CLASSES : name === "aggressive" ? {} : OF_OTHER_LABELS;
}

export function say(name, values = {}) {
  const sentence = (ofHead[name] ?? WORDING[name])[LANGUAGES.indexOf(language)];
  return sentence.replace(/\{(\w+)\}/g, (_, key) => ({ head, ...values })[key].toLocaleString(locale()));
}

export function percent(probability) {
  return probability.toLocaleString(locale(), { style: "percent" });
}

export function translate() {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = say(element.dataset.say);
  }
}

export function switchLanguage() {
  language = LANGUAGES.find((other) => other !== language);
}

function locale() {
  return language === "es" ? "es-MX" : "en";
}
