//! Makes cudarc find the real driver, where the toolkit's stub is on the library path.
//!
//! cudarc asks the loader for `libcuda.so`, which is the stub's name, and offers no way to ask for
//! another. But before it searches any path, the loader looks for a loaded library that calls
//! itself so. We load one that holds no code and only depends on the driver, in which symbols are
//! then looked up.

use std::io::Write;

use bronca_platform::nvidia::DRIVER;
use libloading::Library;

/// What cudarc tries first.
const ALIAS: &str = "libcuda.so";

/// Does nothing unless `ALIAS` is another library than `driver`. If it fails, the stub will say
/// what it is.
pub(super) fn lead_to(driver: &Library) {
    // SAFETY: loading NVIDIA's driver or its stub runs nothing but its own initialisers.
    let is_hidden =
        unsafe { Library::new(ALIAS) }.is_ok_and(|found| entry(&found) != entry(driver));
    if is_hidden {
        // It must stay loaded to be found.
        std::mem::forget(load_alias());
    }
}

fn entry(library: &Library) -> Option<*const ()> {
    // SAFETY: the symbol is looked up but not called.
    unsafe { library.get(b"cuInit") }.ok().map(|symbol| *symbol)
}

fn load_alias() -> Option<Library> {
    let mut file = tempfile::NamedTempFile::new().ok()?;
    file.write_all(&image()?).ok()?;
    // SAFETY: the library has no code, and the driver that it depends on is loaded already.
    unsafe { Library::new(file.path()) }.ok()
}

/// A 64-bit little-endian ELF library: its header, three segments, the dynamic section, a table
/// with only the null symbol, and the two names.
fn image() -> Option<Vec<u8>> {
    const SHARED_OBJECT: u16 = 3;
    const HEADER_BYTES: u16 = 64;
    const SEGMENT_BYTES: u16 = 56;
    const SYMBOL_BYTES: u64 = 24;
    const READ_AND_WRITE: u32 = 6;
    let [load, dynamic, stack] = [1_u32, 2, 0x6474_e551];
    let [end, needed, names_table, symbol_table, own_name] = [0_u64, 1, 5, 6, 14];
    let machine: u16 = match std::env::consts::ARCH {
        "x86_64" => 62,
        "aarch64" => 183,
        _ => return None,
    };

    let names = format!("\0{DRIVER}\0{ALIAS}\0");
    let dynamic_at = u64::from(HEADER_BYTES + 3 * SEGMENT_BYTES);
    let dynamic_bytes = size_of::<[[u64; 2]; 5]>() as u64;
    let symbols_at = dynamic_at + dynamic_bytes;
    let names_at = symbols_at + SYMBOL_BYTES;
    let segments = [
        (load, 0, names_at + names.len() as u64, 1 << 16),
        (dynamic, dynamic_at, dynamic_bytes, 8),
        // Without it, the loader would make the stack executable.
        (stack, 0, 0, 0),
    ];
    let dynamic_section = [
        [needed, 1],
        [own_name, DRIVER.len() as u64 + 2],
        [symbol_table, symbols_at],
        [names_table, names_at],
        [end, 0],
    ];

    let mut image = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec();
    image.extend([SHARED_OBJECT, machine].map(u16::to_le_bytes).as_flattened());
    let (version, flags) = (1_u32, 0_u32);
    image.extend(version.to_le_bytes());
    // There is no entry point, the segments follow the header, and there are no sections.
    image.extend([0, u64::from(HEADER_BYTES), 0].map(u64::to_le_bytes).as_flattened());
    image.extend(flags.to_le_bytes());
    let sizes = [HEADER_BYTES, SEGMENT_BYTES, segments.len() as u16, 0, 0, 0];
    image.extend(sizes.map(u16::to_le_bytes).as_flattened());
    for (kind, at, bytes, alignment) in segments {
        image.extend([kind, READ_AND_WRITE].map(u32::to_le_bytes).as_flattened());
        image.extend([at, at, at, bytes, bytes, alignment].map(u64::to_le_bytes).as_flattened());
    }
    image.extend(dynamic_section.as_flattened().iter().flat_map(|word| word.to_le_bytes()));
    image.extend([0; SYMBOL_BYTES as usize]);
    image.extend(names.as_bytes());
    Some(image)
}
