// Clipping by the global norm, Adam and the refresh of the 16-bit weights, in one pass.
//
//   g = gradient min(1, clip_norm / (norm + 1e-6))
//   m = beta1 m + (1 - beta1) g       v = beta2 v + (1 - beta2) g²
//   w = w - step_size m / (sqrt(v) variance_correction + epsilon)
//
// All tensors lie in one array, padded exactly as the products read them, so the pass knows no
// shapes. Padding and running statistics have no gradient, and so stay as they are.
#include "common.cuh"

struct Adam {
    float beta1, beta2, epsilon, clip_norm;
};

struct __align__(8) FourHalves {
    Half x, y, z, w;
};

// `length` counts groups of four values.
struct Parameters {
    float4 *values, *gradients, *first_moments, *second_moments;
    FourHalves* halves;
    int length;
};

// The same sum, in the same order, in every thread. A kernel may call it once.
__device__ __forceinline__ float block_sum(float value, float (&by_warp)[THREADS / WARP]) {
    value = warp_sum(value);
    if (threadIdx.x % WARP == 0) by_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    float sum = 0;
    for (float part : by_warp) sum += part;
    return sum;
}

// Leaves one part of the squared norm for each block.
extern "C" __global__ void gradient_squares(Parameters parameters, float* parts) {
    __shared__ float by_warp[THREADS / WARP];
    float sum = 0;
    for (int i = grid_thread(); i < parameters.length; i += grid_threads()) {
        float4 g = parameters.gradients[i];
        sum += g.x * g.x + g.y * g.y + g.z * g.z + g.w * g.w;
    }
    sum = block_sum(sum, by_warp);
    if (threadIdx.x == 0) parts[blockIdx.x] = sum;
}

// Runs on the same grid as `gradient_squares`. Every block adds up all the parts for itself.
extern "C" __global__ void adam_step(Batch batch, Adam adam, const float* parts,
                                     Parameters parameters) {
    __shared__ float by_warp[THREADS / WARP];
    float squares = 0;
    for (int i = threadIdx.x; i < gridDim.x; i += THREADS) squares += parts[i];
    float clip = fminf(1, adam.clip_norm / (sqrtf(block_sum(squares, by_warp)) + 1e-6f));

    StepScalars step = *batch.step;
    auto update = [&](float gradient, float& m, float& v, float& w) {
        float g = gradient * clip;
        m = adam.beta1 * m + (1 - adam.beta1) * g;
        v = adam.beta2 * v + (1 - adam.beta2) * g * g;
        // With an epsilon of 0, the padding would get 0 / 0.
        if (m != 0) w -= step.step_size * m / (sqrtf(v) * step.variance_correction + adam.epsilon);
        return to_half(w);
    };

    for (int i = grid_thread(); i < parameters.length; i += grid_threads()) {
        float4 g = parameters.gradients[i], w = parameters.values[i];
        float4 m = parameters.first_moments[i], v = parameters.second_moments[i];
        parameters.halves[i] = {update(g.x, m.x, v.x, w.x), update(g.y, m.y, v.y, w.y),
                                update(g.z, m.z, v.z, w.z), update(g.w, m.w, v.w, w.w)};
        parameters.values[i] = w;
        parameters.first_moments[i] = m;
        parameters.second_moments[i] = v;
    }
}
