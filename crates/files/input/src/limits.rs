//! Sizes past which a file is refused, all far above real use.

/// One post, in bytes of UTF-8: room for a million emoji.
pub const POST_BYTES: usize = 4 << 20;
/// One line, record or JSON post, as the file spells it.
pub const ROW_BYTES: usize = 16 << 20;
/// Columns of a table, or distinct keys of a JSON file.
pub const COLUMNS: usize = 4096;
/// Arrays and objects inside one another within one JSON value. This is the parser's own.
pub const JSON_DEPTH: usize = 200;
/// A workbook once unzipped, and again once its shared and repeated cells are written out.
pub const WORKBOOK_BYTES: usize = 512 << 20;

/// A batch ends at this many rows.
pub const BATCH_ROWS: usize = 16_384;
/// A batch also ends with the row that takes it to this many bytes.
pub const BATCH_BYTES: usize = 8 << 20;
