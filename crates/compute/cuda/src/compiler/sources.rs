//! The files of kernels/, embedded.

pub(crate) struct Source {
    pub name: &'static str,
    pub text: &'static str,
    /// Its `__global__` functions.
    pub kernels: &'static [&'static str],
}

macro_rules! source {
    ($name:literal, $kernels:expr) => {
        Source {
            name: $name,
            text: include_str!(concat!("../../../../../kernels/", $name)),
            kernels: &$kernels,
        }
    };
}

pub(crate) const MAIN: &str = "#include \"all.cu\"";

pub(crate) const SOURCES: &[Source] = &[
    source!("adam.cu", ["gradient_squares", "adam_step"]),
    source!("all.cu", []),
    source!(
        "batch_norm.cu",
        ["batch_norm_statistics", "batch_norm_forward", "batch_norm_backward"]
    ),
    source!("common.cuh", []),
    source!("convolution.cu", ["convolution_windows"]),
    source!("dense.cu", ["dense_forward", "dense_backward"]),
    source!("dropout.cu", ["drop_out"]),
    source!("embedding.cu", ["embed"]),
    source!(
        "gru.cu",
        [
            "gru_forward_step",
            "gru_forward_persistent",
            "gru_backward_step",
            "gru_backward_persistent"
        ]
    ),
    source!("loss.cu", ["loss_forward", "loss_backward"]),
    source!(
        "lstm.cu",
        [
            "lstm_forward_step",
            "lstm_forward_persistent",
            "lstm_backward_step",
            "lstm_backward_persistent"
        ]
    ),
    source!("operands.cu", ["narrow", "transpose"]),
    source!("pooling.cu", ["pooling_forward", "pooling_backward"]),
    source!("primitives.cuh", []),
    source!(
        "products.cu",
        ["product_forward", "product_input_gradient", "product_weight_gradient"]
    ),
    source!("recurrence.cuh", []),
    source!("state_product.cuh", []),
];

/// NVRTC's options for one card. scripts/compile-kernels reads the same file.
pub(crate) fn options(capability: i32) -> Vec<String> {
    let shared = include_str!("../../../../../kernels/options.txt").split_whitespace();
    shared.map(String::from).chain([format!("--gpu-architecture=sm_{capability}")]).collect()
}
