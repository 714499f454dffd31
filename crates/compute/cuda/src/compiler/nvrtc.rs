//! The few calls into NVRTC. cudarc's own binding cannot load it from a path, such as a wheel's,
//! nor pass over one that is too new for the driver.

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr;

use bronca_platform::nvidia::nvrtc_builtins;
use libloading::Library;

use super::sources::{MAIN, SOURCES};

type Program = *mut c_void;
type Text = *const c_char;
/// Zero is success.
type Status = c_int;

/// A pair of functions that give the size of a program's result, and then its bytes.
struct Getter {
    size: unsafe extern "C" fn(Program, *mut usize) -> Status,
    bytes: unsafe extern "C" fn(Program, *mut u8) -> Status,
}

pub(super) struct Nvrtc {
    version: unsafe extern "C" fn(*mut c_int, *mut c_int) -> Status,
    create:
        unsafe extern "C" fn(*mut Program, Text, Text, c_int, *const Text, *const Text) -> Status,
    compile: unsafe extern "C" fn(Program, c_int, *const Text) -> Status,
    destroy: unsafe extern "C" fn(*mut Program) -> Status,
    log: Getter,
    cubin: Getter,
}

impl Nvrtc {
    pub fn load(path: &Path) -> Option<Self> {
        // NVRTC opens its built-ins by name, which finds a wheel's only if they are loaded already.
        for builtins in nvrtc_builtins(path) {
            load_for_good(&builtins);
        }
        let library = load_for_good(path)?;
        // SAFETY: the fields' types are these functions' in nvrtc.h, and the library stays loaded.
        unsafe {
            Some(Self {
                version: *library.get(b"nvrtcVersion").ok()?,
                create: *library.get(b"nvrtcCreateProgram").ok()?,
                compile: *library.get(b"nvrtcCompileProgram").ok()?,
                destroy: *library.get(b"nvrtcDestroyProgram").ok()?,
                log: Getter {
                    size: *library.get(b"nvrtcGetProgramLogSize").ok()?,
                    bytes: *library.get(b"nvrtcGetProgramLog").ok()?,
                },
                cubin: Getter {
                    size: *library.get(b"nvrtcGetCUBINSize").ok()?,
                    bytes: *library.get(b"nvrtcGetCUBIN").ok()?,
                },
            })
        }
    }

    pub fn major_version(&self) -> i32 {
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the function writes two integers.
        unsafe { (self.version)(&mut major, &mut minor) };
        major
    }

    /// The cubin, or the compiler's log.
    pub fn compile(&self, options: &[String]) -> Result<Vec<u8>, String> {
        let main = Texts::new([MAIN, "bronca"]);
        let headers = Texts::new(SOURCES.iter().map(|source| source.text));
        let names = Texts::new(SOURCES.iter().map(|source| source.name));
        let options = Texts::new(options.iter().map(String::as_str));

        let mut program = ptr::null_mut();
        let (source, name) = (main.pointers[0], main.pointers[1]);
        // SAFETY: each array holds as many C strings as its count says, and all outlive the calls.
        // The program is used only between its creation and its destruction.
        unsafe {
            let (count, headers, names) = (headers.count(), headers.first(), names.first());
            if (self.create)(&mut program, source, name, count, headers, names) != 0 {
                return Err("the program could not be created".into());
            }
            let compiled = (self.compile)(program, options.count(), options.first()) == 0;
            let cubin = if compiled { self.cubin.get(program) } else { None };
            let log = self.log.get(program).unwrap_or_default();
            (self.destroy)(&mut program);
            cubin.ok_or_else(|| String::from_utf8_lossy(&log).trim_end_matches(['\0', '\n']).into())
        }
    }
}

impl Getter {
    /// # Safety
    ///
    /// `program` must be alive.
    unsafe fn get(&self, program: Program) -> Option<Vec<u8>> {
        let mut size = 0;
        // SAFETY: the function writes one size.
        if unsafe { (self.size)(program, &mut size) } != 0 || size == 0 {
            return None;
        }
        let mut bytes = vec![0; size];
        // SAFETY: the function writes as many bytes as its partner announced.
        (unsafe { (self.bytes)(program, bytes.as_mut_ptr()) } == 0).then_some(bytes)
    }
}

/// NVRTC registers exit handlers, so it is not unloaded.
fn load_for_good(path: &Path) -> Option<&'static Library> {
    // SAFETY: loading one of NVRTC's libraries runs nothing but its own initialisers.
    let library = unsafe { Library::new(path) }.ok()?;
    Some(Box::leak(Box::new(library)))
}

/// An array of C strings.
struct Texts {
    pointers: Vec<Text>,
    owned: Vec<CString>,
}

impl Texts {
    fn new<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let terminate = |text| CString::new(text).expect("sources and options hold no NUL");
        let owned: Vec<_> = texts.into_iter().map(terminate).collect();
        Self { pointers: owned.iter().map(|text| text.as_ptr()).collect(), owned }
    }

    fn count(&self) -> c_int {
        self.owned.len() as c_int
    }

    fn first(&self) -> *const Text {
        self.pointers.as_ptr()
    }
}
