//! Which instructions to use, found at run time.

use super::int8::Levels;
use super::pack::Format;
use crate::{ComputeError, Mode, Role};

const VARIABLE: &str = "BRONCA_CPU";

/// The most that the CPU back end may use. It uses less on a processor that has less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// f32 products with AVX-512 switched off.
    Avx2,
    /// As `Int8`, with AVX-512 switched off.
    Avx2Int8,
    /// f32 products.
    F32,
    /// bf16 products.
    Bf16,
    /// bf16 products (int16 in AVX2), and int8 for the recurrent layers and the encoder when scoring.
    Int8,
}

impl Limit {
    fn allows_integers(self) -> bool {
        matches!(self, Self::Int8 | Self::Avx2Int8)
    }
}

/// Only [`Cpu::new`] picks one, so holding it proves that the processor has those instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// What every processor of the target has: NEON on Arm.
    Baseline,
}

/// The CPU back end. It runs on rayon's current pool.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    instructions: Instructions,
    /// The format of the products that are not in int8.
    wide: Format,
    int8: Option<Levels>,
}

impl Cpu {
    #[cfg(target_arch = "x86_64")]
    pub fn new(limit: Limit) -> Self {
        use std::arch::is_x86_feature_detected as has;
        let avx2 = has!("avx2") && has!("fma");
        let avx512 = has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
        let integers = limit.allows_integers();
        if !avx2 {
            Self { instructions: Instructions::Baseline, wide: Format::F32, int8: None }
        } else if !avx512 || matches!(limit, Limit::Avx2 | Limit::Avx2Int8) {
            let int8 = integers.then_some(Levels::Narrow);
            let wide = if integers { Format::Int16 } else { Format::F32 };
            Self { instructions: Instructions::Avx2, wide, int8 }
        } else {
            let bf16 = limit != Limit::F32 && has!("avx512bf16");
            let wide = if bf16 { Format::Bf16 } else { Format::F32 };
            let int8 = (integers && has!("avx512vnni")).then_some(Levels::Full);
            Self { instructions: Instructions::Avx512, wide, int8 }
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn new(limit: Limit) -> Self {
        let int8 = cfg!(target_arch = "aarch64") && limit.allows_integers();
        let int8 = int8.then_some(Levels::Full);
        Self { instructions: Instructions::Baseline, wide: Format::F32, int8 }
    }

    /// The fastest that the processor and the `BRONCA_CPU` variable allow.
    pub fn from_environment() -> Result<Self, ComputeError> {
        let value = std::env::var_os(VARIABLE).unwrap_or_default();
        let limit = match value.to_string_lossy().as_ref() {
            "" | "int8" => Limit::Int8,
            "bf16" => Limit::Bf16,
            "f32" => Limit::F32,
            "avx2" => Limit::Avx2Int8,
            "avx2-f32" => Limit::Avx2,
            other => {
                let remedy = "unset it, or set it to int8, bf16, f32, avx2 or avx2-f32";
                return Err(ComputeError(format!("{VARIABLE} is `{other}`: {remedy}").into()));
            }
        };
        Ok(Self::new(limit))
    }

    pub(super) fn instructions(self) -> Instructions {
        self.instructions
    }

    pub(super) fn summary(self) -> String {
        let instructions = match self.instructions {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "AVX2",
            Instructions::Baseline => std::env::consts::ARCH,
        };
        let wide = format!("{:?}", self.wide).to_lowercase();
        let narrow = if self.int8.is_some() { " and int8" } else { "" };
        format!("{instructions}, {wide}{narrow} products")
    }

    /// The format in which a matrix of weights is multiplied.
    pub(super) fn format(self, role: Role, mode: Mode) -> Format {
        match (role, mode, self.int8) {
            (Role::Vector | Role::Statistic, ..) => Format::F32,
            (Role::InputGates(_) | Role::StateGates(_), Mode::Scoring, Some(levels)) => {
                Format::Int8(levels)
            }
            _ => self.wide,
        }
    }

    /// Whether `product::multiply` takes this format. On Arm, int8 goes to a library instead.
    pub(super) fn has_tile_for(self, format: Format) -> bool {
        let int8 = self.int8.filter(|_| self.instructions != Instructions::Baseline);
        format == Format::F32 || format == self.wide || Some(format) == int8.map(Format::Int8)
    }

    /// Runs `work` compiled for the widest vectors. That reaches only inlined code, so the closure
    /// and the loops that it calls are marked `#[inline(always)]`.
    #[inline(always)]
    pub(super) fn vectorised<R>(self, work: impl FnOnce() -> R) -> R {
        match self.instructions {
            // SAFETY: `new` found these features.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { with_avx512(work) },
            // SAFETY: `new` found these features.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { with_avx2(work) },
            Instructions::Baseline => work(),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}
