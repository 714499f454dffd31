// The sentences about reading a file, and for each kind of problem or remark that the server names.

export const READING_WORDING = {
  fileTitle: ["Un archivo", "A file"],
  drop: ["Suelta aquí un archivo, o elígelo", "Drop a file here, or choose one"],
  formats: [
    "CSV, Excel, JSON, Parquet, lo que exporta una red social o un chat, o un mensaje por línea",
    "CSV, Excel, JSON, Parquet, the export of a social network or a chat, or one post a line",
  ],
  scoring: ["Calificando {name}…", "Scoring {name}…"],
  cannotOpen: ["No se abrió {name}. {reason}", "{name} was not opened. {reason}"],
  original: ["Detalle técnico, en inglés", "Technical detail"],

  reading: ["Opciones de lectura", "Reading options"],
  "option.text_column": ["Texto", "Text"],
  "option.id_column": ["Identificador", "Id"],
  "option.author_column": ["Autor", "Author"],
  "option.time_column": ["Fecha", "Date"],
  "option.date_order": ["Orden de la fecha", "Order of the date"],
  "option.label_column": ["Etiquetas", "Labels"],
  "option.positive": ["Valores que significan «sí», con comas", "Values that mean “yes”, with commas"],
  "option.sheet": ["Hoja", "Sheet"],
  "option.encoding": ["Codificación", "Encoding"],
  "option.format": ["Formato", "Format"],
  "option.no_header": ["La primera fila son datos", "The first row is data"],
  "option.skip_bad_rows": ["Omitir las filas dañadas", "Skip bad rows"],
  found: ["(automático)", "(automatic)"],
  lines: ["un mensaje por línea", "one post a line"],
  dmy: ["día/mes/año", "day/month/year"],
  mdy: ["mes/día/año", "month/day/year"],
  readAgain: ["Leer de nuevo", "Read again"],

  "place.line": ["línea {number}", "line {number}"],
  "place.row": ["fila {number}", "row {number}"],

  "problem.unreachable": [
    "El servidor no responde. Inténtalo de nuevo cuando esté en marcha.",
    "The server does not answer. Try again when it is running.",
  ],
  "problem.forbidden": ["Sin clave, este servidor solo atiende en localhost.", "Without a key, this server answers only at localhost."],
  "problem.busy": ["El servidor está ocupado. Inténtalo de nuevo en un momento.", "The server is busy. Try again in a moment."],
  "problem.slow": ["El servidor no terminó a tiempo. Inténtalo de nuevo.", "The server did not finish in time. Try again."],
  "problem.tooLarge": ["Es más texto del que este servidor acepta de una vez.", "That is more text than this server takes at once."],
  "problem.failed": ["El servidor no pudo completarlo.", "The server could not do that."],
  "problem.stale": [
    "El servidor cambió de modelo. Abre el archivo de nuevo: tus correcciones siguen guardadas.",
    "The server has taken up another model. Open the file again: your corrections are kept.",
  ],
  "problem.notForExcel": [
    "La tabla no cabe en Excel, que admite 32,767 caracteres por celda. Descárgala como CSV.",
    "The table does not fit in Excel, which allows 32,767 characters a cell. Download it as CSV.",
  ],
  "problem.noReport": [
    "No se pudo hacer el informe. Descarga la tabla y dásela al programa «bronca report», que dirá la causa.",
    "The report could not be made. Download the table and give it to the program “bronca report”, which will name the cause.",
  ],
  "problem.fewLabels": [
    "Faltan etiquetas para aprender: revisa al menos 20 mensajes, con dos o más distintos de cada lado (sí y no).",
    "There are too few labels to learn from: review at least 20 posts, with two or more different ones on each side (yes and no).",
  ],
  "problem.noSkill": [
    "Con estas etiquetas el modelo no acierta más que el azar, así que no se usó. Revisa más mensajes, también los que el modelo acertó.",
    "On these labels the model does no better than chance, so it was not used. Review more posts, also those that the model got right.",
  ],

  "problem.empty": ["No tiene ningún mensaje.", "It holds no posts."],
  "problem.notAFile": ["El navegador no puede leerlo. Si es una carpeta, comprímela como zip.", "The browser cannot read it. If it is a folder, zip it."],
  "problem.largeFile": [
    "La página admite hasta 100,000 mensajes y 64 MiB. Divídelo, o usa el programa «bronca score».",
    "The page takes up to 100,000 posts and 64 MiB. Split it, or use the program “bronca score”.",
  ],
  "problem.badRow": [
    "La {place} está dañada. Corrígela en el archivo, o sigue sin ella.",
    "Its {place} is malformed. Mend it in the file, or go on without it.",
  ],
  "problem.badJson": ["El JSON está mal formado en la {place}. Expórtalo de nuevo.", "The JSON is malformed at {place}. Export it again."],
  "problem.longRow": ["La {place} es demasiado larga. Acórtala o quítala.", "Its {place} is too long. Shorten or remove it."],
  "problem.whichText": ["Elige la columna que tiene los mensajes:", "Pick the column that holds the posts:"],
  "problem.whichColumn": ["No está claro qué columna usar. Elige una:", "It is not clear which column to use. Pick one:"],
  "problem.whichSheet": ["Elige la hoja que tiene los mensajes:", "Pick the sheet that holds the posts:"],
  "problem.nestedColumn": [
    "La columna «{column}» tiene listas u objetos, no un valor por fila. Elige otra.",
    "The column “{column}” holds lists or objects, not one value a row. Pick another.",
  ],
  "problem.notText": [
    "No es texto ni un tipo de tabla conocido. Si es texto, elige su codificación.",
    "It is neither text nor a known kind of table. If it is text, pick its encoding.",
  ],
  "problem.foreign": [
    "Este tipo de archivo no se puede leer. Guarda los mensajes como CSV, Excel o JSON.",
    "This kind of file cannot be read. Save the posts as CSV, Excel or JSON.",
  ],
  "problem.damaged": ["Está dañado o incompleto. Expórtalo o cópialo de nuevo.", "It is damaged or cut short. Export or copy it again."],
  "problem.unclearLabel": [
    "No se entiende la etiqueta «{value}» de la {place}. Indica qué valores significan «sí», o elige otra columna.",
    "The label “{value}” at {place} is not clear. Say which values mean “yes”, or pick another column.",
  ],
  "problem.noLabels": [
    "No se encontraron las etiquetas que indicaste. Revisa su columna y sus valores.",
    "The labels that you named were not found. Check their column and their values.",
  ],
  "problem.other": ["No se pudo leer con estas opciones.", "It could not be read with these options."],

  "remark.skipped": [
    "Filas dañadas que se omitieron, y que la descarga no tendrá: {count}. La primera es la {place}.",
    "Bad rows that were skipped, and that the download will lack: {count}. The first is {place}.",
  ],
  "remark.emptyPosts": ["Mensajes vacíos: {count}. El primero está en la {place}.", "Empty posts: {count}. The first is at {place}."],
  "remark.titleRows": ["Filas de título que se pasaron por alto: {count}.", "Title rows that were passed over: {count}."],
  "remark.emptyRows": ["Filas vacías que se pasaron por alto: {count}.", "Empty rows that were passed over: {count}."],
  "remark.notices": ["Avisos del sistema y entradas sin texto que se dejaron fuera: {count}.", "System notices and entries without text that were left out: {count}."],
  "remark.filesLeftOut": ["Archivos sin mensajes que se dejaron fuera: {count}.", "Files without posts that were left out: {count}."],
  "remark.quotes": [
    "Hay comillas sueltas: comprueba que los mensajes estén completos.",
    "There are stray quotes: check that the posts are whole.",
  ],
  "remark.roundedIds": [
    "Identificadores como {example} ya venían redondeados. Expórtalos como texto.",
    "Ids such as {example} came already rounded. Export them as text.",
  ],
  "remark.labelsUnused": [
    "No se usaron las etiquetas del archivo, porque no son claras. Puedes indicarlas en las opciones de lectura.",
    "The file's labels were not used, as they are not clear. You can name them in the reading options.",
  ],
  "remark.softLabels": [
    "Etiquetas entre 0 y 1, que cuentan como «sí» desde 0.5: {count}.",
    "Labels between 0 and 1, which count as “yes” from 0.5: {count}.",
  ],
  "remark.emptyLists": ["Filas con la lista de etiquetas vacía, que quedan sin etiqueta: {count}.", "Rows with an empty list of labels, left unlabelled: {count}."],
  "remark.emptyListsAsNo": ["Filas con la lista de etiquetas vacía, que cuentan como «no»: {count}.", "Rows with an empty list of labels, which count as “no”: {count}."],
  "remark.dayOrMonth": [
    "En fechas como {example} no se distingue el día del mes. Compruébalas, y cambia el orden en las opciones de lectura si hace falta.",
    "In dates such as {example} the day cannot be told from the month. Check them, and change their order in the reading options if need be.",
  ],
  "remark.unreadTimes": ["Fechas que no se entendieron, como {example}: {count}.", "Dates that were not understood, such as {example}: {count}."],
  "remark.language": [
    "Muchos mensajes parecen estar en un idioma que el modelo no conoce ({code}), así que sus puntajes dicen poco.",
    "Many posts seem to be in a language that the model does not know ({code}), so their scores mean little.",
  ],
  "remark.other": ["{text}", "{text}"],
};
