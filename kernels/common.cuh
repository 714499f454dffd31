// Types and helpers that several kernels share.
//
// Letters: B texts, N tokens, I inputs, O outputs, H units, G gates.
//
// Whatever changes from step to step, the numbers of rows too, is read from the batch in device
// memory, and grids are sized for the largest batch. So one recorded graph serves every step.
// Structs that kernels take are mirrored in crates/compute/cuda/src.
#pragma once
#include "primitives.cuh"

constexpr int WARP = 32;
// The size of every block but those of products.cu.
constexpr int THREADS = 256;

// Row-major. A matrix of `Half` has a stride that is a multiple of 32, and zeros in its padding.
template <class T>
struct Matrix {
    T* data;
    int columns, stride;

    __device__ T& operator()(int row, int column) const { return data[row * stride + column]; }
};

struct Token {
    unsigned first, second;
    float weight;
};

struct StepScalars {
    unsigned noise;
    float step_size, variance_correction, statistics_rate;
};

// Texts come longest first, and token t of text b is row starts[t] + b. `lengths` goes on with
// zeros up to the capacity, and `starts` with N up to one position past it.
struct Batch {
    const int* text_count;
    const StepScalars* step;
    const int* lengths;
    const float* targets;  // [B, O]
    const int* starts;
    const Token* tokens;

    __device__ int texts() const { return *text_count; }
    __device__ int row(int text, int position) const { return starts[position] + text; }
    // How many texts reach `position`, which may be one past either end.
    __device__ int texts_at(int position) const {
        return position < 0 ? 0 : starts[position + 1] - starts[position];
    }
};

// For loops in which the whole grid strides over a range.
__device__ __forceinline__ int grid_thread() { return blockIdx.x * THREADS + threadIdx.x; }
__device__ __forceinline__ int grid_threads() { return gridDim.x * THREADS; }

// The same sum, in the same order, in every lane.
__device__ __forceinline__ float warp_sum(float value) {
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(0xffffffff, value, distance);
    }
    return value;
}

// f16 loses precision below 6e-5, where most gradients of gates lie. So it stores them scaled up,
// and products scale their sums back. One above 63 saturates; NaN stays NaN.
#if __CUDA_ARCH__ >= 800
constexpr float GRADIENT_SCALE = 1;

__device__ __forceinline__ Half gradient_to_half(float gradient) { return to_half(gradient); }
#else
constexpr float GRADIENT_SCALE = 1024;

__device__ __forceinline__ Half gradient_to_half(float gradient) {
    constexpr float LARGEST = 65504;
    float scaled = gradient * GRADIENT_SCALE;
    return to_half(fabsf(scaled) > LARGEST ? copysignf(LARGEST, scaled) : scaled);
}
#endif

// Masks come from a counter hash, the same as the CPU's, so backward needs no stored mask.
struct Dropout {
    float rate;
    unsigned stream;

    __device__ static unsigned scramble(unsigned bits) {
        bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
        bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
        return bits ^ (bits >> 16);
    }

    __device__ float factor(unsigned noise, unsigned element) const {
        unsigned key = scramble(noise + stream * 0x9e3779b9u);
        float uniform = float(scramble(key ^ element) >> 8) * (1.0f / (1 << 24));
        return uniform < rate ? 0 : 1 / (1 - rate);
    }
};
