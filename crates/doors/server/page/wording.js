// The page's sentences, in Spanish and in English. Those about reading a file are in wording-reading.js.

export const PAGE_WORDING = {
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
  dismiss: ["Cerrar", "Close"],
  keyNeeded: ["Este servidor pide una clave", "This server needs a key"],
  enter: ["Entrar", "Enter"],
  wrongKey: ["La clave no es correcta.", "That is not the key."],
  changedKey: [
    "El servidor ya no acepta tu clave. Escribe la nueva y lo que pediste continuará.",
    "The server no longer takes your key. Enter the new one, and what you asked for will go on.",
  ],

  "label.aggressive": ["Agresivo", "Aggressive"],
  "label.hate": ["Odio", "Hate"],
  "label.threat": ["Amenaza", "Threat"],
  "label.sexual": ["Sexual", "Sexual"],
  "label.vulgar": ["Vulgar", "Vulgar"],
  notAggressive: ["No agresivo", "Not aggressive"],
  notLabel: ["No es «{label}»", "Not “{label}”"],

  postTitle: ["Un mensaje", "One post"],
  postHint: [
    "Escribe o pega un mensaje. Aquí verás su puntaje, y a qué palabras se debe.",
    "Type or paste a post. Here you will see its score, and the words behind it.",
  ],
  waiting: ["Calificando…", "Scoring…"],
  legend: ["Las palabras marcadas suben el puntaje.", "The marked words raise the score."],
  holdsFrom: ["El umbral es {threshold}.", "The threshold is {threshold}."],
  picksClass: ["El modelo elige «{chosen}».", "The model picks “{chosen}”."],
  fold: ["… {characters} caracteres más …", "… {characters} more characters …"],

  keeping: [
    "Tus correcciones se guardan en este navegador, con una copia del archivo, hasta que las borres.",
    "Your corrections are kept in this browser, with a copy of the file, until you clear them.",
  ],
  notKeeping: [
    "Este navegador no pudo guardar tus correcciones. Descarga la tabla antes de salir.",
    "This browser could not keep your corrections. Download the table before you leave.",
  ],
  discard: [
    "Tus correcciones no están guardadas en el navegador. ¿Abrir otro archivo de todos modos?",
    "Your corrections are not kept in the browser. Open another file all the same?",
  ],
  keptTitle: ["Revisiones guardadas en este navegador", "Reviews kept in this browser"],
  keptPosts: ["mensajes revisados: {posts}", "posts reviewed: {posts}"],
  goOn: ["Continuar", "Go on"],
  clear: ["Borrar", "Clear"],
  clearOpen: ["Borrarlas", "Clear them"],
  clearSure: [
    "¿Borrar de este navegador {name} y sus correcciones? No se puede deshacer.",
    "Clear {name} and its corrections from this browser? That cannot be undone.",
  ],

  progress: ["Revisados: {reviewed} de {posts}", "Reviewed: {reviewed} of {posts}"],
  sample: [
    "Esta es una muestra al azar, que sirve para medir al modelo: por eso no verás sus puntajes. Etiqueta los mensajes en orden, sin saltarte ninguno.",
    "This is a random sample, which serves to measure the model, so you will not see its scores. Label the posts in order, and skip none.",
  ],
  sampleLabels: [
    "Cuando respondes a un mensaje, las etiquetas que no marques cuentan como «no».",
    "When you answer a post, the labels that you leave off count as “no”.",
  ],
  oneLabel: ["Preguntar solo por la etiqueta principal", "Ask only about the main label"],

  tableTitle: ["Tabla con etiquetas", "Table with labels"],
  downloadCsv: ["Descargar CSV", "Download CSV"],
  downloadXlsx: ["Descargar Excel", "Download Excel"],
  tableHint: [
    "Todas las filas y columnas, con tu etiqueta; si no, la del archivo; si no, la del modelo.",
    "All rows and columns, with your label, else the file's, else the model's.",
  ],
  sampleHint: [
    "Con esta descarga, «bronca report --checked» corrige los porcentajes del modelo.",
    "With this download, “bronca report --checked” corrects the model's shares.",
  ],
  reportTitle: ["Informe", "Report"],
  report: ["Descargar informe", "Download report"],
  publicReport: ["Público", "Public"],
  reportHint: [
    "A quién se ataca, quién ataca y cuándo. El público omite autores y citas.",
    "Who is attacked, by whom and when. The public one leaves out authors and quotes.",
  ],
  modelTitle: ["Modelo", "Model"],
  learn: ["Aprender de mis correcciones", "Learn from my corrections"],
  learnHint: [
    "Necesita 20 mensajes revisados o más. Confirma también aciertos, y mensajes tranquilos.",
    "It needs 20 reviewed posts or more. Confirm right answers too, and calm posts.",
  ],
  learned: [
    "El archivo está ordenado por un modelo que aprendió de tus etiquetas. Descárgalo si quieres conservarlo: el del servidor no cambió. Si no revisaste mensajes al azar, fíate del orden y no de cuántos marca.",
    "The file is ranked by a model that learned from your labels. Download it if you want to keep it: the server's is unchanged. Unless you reviewed posts at random, trust its order and not how many it flags.",
  ],
  change: [
    "{label}: F1 de {before} antes y de {after} ahora, por validación cruzada con {posts} mensajes.",
    "{label}: F1 of {before} before and {after} now, cross-validated on {posts} posts.",
  ],
  downloadModel: ["Descargar el modelo", "Download the model"],
  unlearn: ["Volver al modelo del servidor", "Go back to the server's model"],

  head: ["Puntaje de", "Score for"],
  threshold: ["Umbral", "Threshold"],
  ownThreshold: ["restablecer", "reset"],
  summary: ["El modelo marca {flagged} de {posts}", "The model flags {flagged} of {posts}"],

  all: ["Todos", "All"],
  search: ["Buscar texto, autor o fecha", "Search text, author or date"],
  state: ["Mostrar", "Show"],
  "state.any": ["Revisados o no", "Reviewed or not"],
  "state.pending": ["Sin revisar", "Not yet reviewed"],
  "state.reviewed": ["Revisados", "Reviewed"],
  "state.overruled": ["En desacuerdo con el modelo", "At odds with the model"],
  order: ["Orden", "Order"],
  "order.ranked": ["Mayor puntaje primero", "Highest score first"],
  "order.doubtful": ["Más dudosos primero", "Most doubtful first"],
  "order.lowest": ["Menor puntaje primero", "Lowest score first"],
  "order.file": ["Como en el archivo", "As in the file"],
  listed: ["En la lista: {posts}", "Listed: {posts}"],
  noneListed: ["Ningún mensaje pasa estos filtros.", "No post passes these filters."],
  more: ["Mostrar más", "Show more"],

  "source.person": ["etiqueta tuya", "your label"],
  "source.file": ["etiqueta del archivo", "the file's label"],
  "source.model": ["etiqueta del modelo", "the model's label"],
  "source.": ["sin etiqueta", "no label yet"],
  confirm: ["Confirmar todas", "Confirm all"],
  revert: ["quitar mi corrección", "take back my correction"],
  undo: ["Deshacer", "Undo"],

  startQueue: ["Revisar uno por uno", "Review one by one"],
  place: ["Mensaje {place} de {posts} · por revisar: {pending}", "Post {place} of {posts} · to review: {pending}"],
  queueEnd: ["Llegaste al final de la lista. Por revisar: {pending}.", "That was the end of the list. Left to review: {pending}."],
  yesKey: ["S", "Y"],
  previous: ["Anterior", "Previous"],
  next: ["Siguiente", "Next"],
  leaveQueue: ["Volver a la lista", "Back to the list"],
};
