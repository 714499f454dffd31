//! Which instructions to use, found at run time.

use super::pack::Format;
use crate::{ComputeError, Mode, Role};

const VARIABLE: &str = "BRONCA_CPU";

/// The most that the CPU back end may use. It uses less on a processor that has less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    /// f32 products with AVX-512 switched off.
    Avx2,
    /// f32 products.
    F32,
    /// bf16 products.
    Bf16,
    /// bf16 products, and int8 for the recurrent layers when scoring.
    Int8,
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
    limit: Limit,
}

impl Cpu {
    #[cfg(target_arch = "x86_64")]
    pub fn new(limit: Limit) -> Self {
        use std::arch::is_x86_feature_detected as has;
        let avx2 = has!("avx2") && has!("fma");
        let avx512 = has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
        let narrow = has!("avx512bf16") && has!("avx512vnni");
        let (instructions, best) = match (avx2, avx512 && limit > Limit::Avx2, narrow) {
            (true, true, true) => (Instructions::Avx512, Limit::Int8),
            (true, true, false) => (Instructions::Avx512, Limit::F32),
            (true, false, _) => (Instructions::Avx2, Limit::F32),
            (false, ..) => (Instructions::Baseline, Limit::F32),
        };
        Self { instructions, limit: limit.min(best) }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn new(limit: Limit) -> Self {
        Self { instructions: Instructions::Baseline, limit: limit.min(Limit::F32) }
    }

    /// The fastest that the processor and the `BRONCA_CPU` variable allow.
    pub fn from_environment() -> Result<Self, ComputeError> {
        let value = std::env::var_os(VARIABLE).unwrap_or_default();
        let limit = match value.to_string_lossy().as_ref() {
            "" | "int8" => Limit::Int8,
            "bf16" => Limit::Bf16,
            "f32" => Limit::F32,
            "avx2" => Limit::Avx2,
            other => {
                let remedy = "unset it, or set it to int8, bf16, f32 or avx2";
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
        let products = match self.limit {
            Limit::Avx2 | Limit::F32 => "f32",
            Limit::Bf16 => "bf16",
            Limit::Int8 => "bf16 and int8",
        };
        format!("{instructions}, {products} products")
    }

    /// The format in which a matrix of weights is multiplied.
    pub(super) fn format(self, role: Role, mode: Mode) -> Format {
        match (self.limit, role, mode) {
            (Limit::Avx2 | Limit::F32, ..) | (_, Role::Vector | Role::Statistic, _) => Format::F32,
            (Limit::Int8, Role::InputGates(_) | Role::StateGates(_), Mode::Scoring) => Format::Int8,
            _ => Format::Bf16,
        }
    }

    pub(super) fn supports(self, format: Format) -> bool {
        format == Format::F32 || self.limit >= Limit::Bf16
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
