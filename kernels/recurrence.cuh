// A bidirectional recurrence over a packed batch, for any cell (lstm.cu, gru.cu).
//
// The inputs' product W x is taken for all tokens before the loop, and the weights' gradients after
// it (products.cu). That leaves each step one product with the state, and the cell's equations.
//
// The grid's x runs over tiles of 16 units, y over the two directions, and z over groups of texts:
// group z takes every gridDim.z-th tile of 16 texts. A thread keeps its texts and its unit for the
// whole loop, so only `states` and `du` pass between threads. There are two forms:
//
//   per step:    a launch for each step, which reads its weights from global memory
//   persistent:  one cooperative launch, which keeps them in shared memory. After each step a block
//                waits for the others of its direction and group, and for no more than those.
#pragma once
#include "state_product.cuh"

// Room for two blocks on a multiprocessor leaves a thread 128 registers, which on sm_120 would spill.
#if __CUDA_ARCH__ >= 1200
constexpr int RESIDENT_BLOCKS = 1;
#else
constexpr int RESIDENT_BLOCKS = 2;
#endif

struct Direction {
    Matrix<Half> weights;     // forward U [G H, H]; backward Uᵀ [H, G H]
    const float* state_bias;  // [G H]
    Matrix<float> gates;      // [N, G H]  W x + b, which training's forward replaces by the gates
    Matrix<Half> states;      // [N, H]    the h that each token starts from
    Matrix<float> outputs;    // [N, H]    the h that it ends with
    Matrix<float> memory;     // [N, H]    one more value, of the cell's choice
    // For backward only.
    Matrix<float> d_outputs;  // [N, H]
    Matrix<float> carry;      // [B, H]    what the cell hands back to the token before
    Matrix<Half> da, du;      // [N, G H]  gradients of W x + b and U h + d; may be one matrix
};

// Kernels take it as a __grid_constant__, so that picking a direction copies nothing.
struct Recurrence {
    Batch batch;
    Direction directions[2];
    unsigned* barriers;   // one counter for each direction and group, BARRIER_SPACING apart
    int resident_stride;  // of the weights in shared memory
    bool training;
};

// What a cell leaves behind for one token and unit, beside its gates.
struct CellState {
    float h, memory;
};

__device__ __forceinline__ float sigmoid(float x) { return 1 / (1 + expf(-x)); }

// What a thread works on in one step, for one tile of texts.
struct Place {
    int first_text, text, unit;
    int position, earlier, later;  // in the direction's order of reading
    bool active, has_earlier, has_later;
    int row;

    __device__ Place(const Batch& batch, int units, int position, int first_text)
        : first_text(first_text), position(position) {
        text = first_text + threadIdx.x / TILE_UNITS;
        unit = blockIdx.x * TILE_UNITS + threadIdx.x % TILE_UNITS;
        earlier = blockIdx.y == 0 ? position - 1 : position + 1;
        later = blockIdx.y == 0 ? position + 1 : position - 1;
        active = text < batch.texts_at(position) && unit < units;
        has_earlier = active && text < batch.texts_at(earlier);
        has_later = active && text < batch.texts_at(later);
        row = batch.row(text, position);
    }

    // How many texts, from the tile's first on, have a token both here and at `other`.
    __device__ int texts_also_at(const Batch& batch, int other) const {
        return min(batch.texts_at(position), batch.texts_at(other)) - first_text;
    }

    __device__ CellState state_before(const Batch& batch, const Direction& d) const {
        if (!has_earlier) return {0, 0};
        int before = batch.row(text, earlier);
        return {d.outputs(before, unit), d.memory(before, unit)};
    }
};

__device__ __forceinline__ Matrix<Half> from_row(Matrix<Half> matrix, int row) {
    return {&matrix(row, 0), matrix.columns, matrix.stride};
}

// Both passes load what the cell needs before the product, which hides the wait for it.
template <class Cell>
struct Forward {
    static constexpr int G = Cell::GATES, WEIGHT_GATES = G;
    static constexpr bool IN_READING_ORDER = true;

    __device__ __forceinline__ static void tile(const Recurrence& r, const Direction& d,
                                                WeightRows weights, Place at) {
        int units = d.outputs.columns;
        CellState before = at.state_before(r.batch, d);
        float gates[G] = {}, state_bias[G] = {}, u[G];
        if (at.active) {
#pragma unroll
            for (int g = 0; g < G; g++) {
                int column = g * units + at.unit;
                gates[g] = d.gates(at.row, column);
                state_bias[g] = d.state_bias[column];
            }
        }

        Matrix<Half> states = from_row(d.states, r.batch.row(at.first_text, at.position));
        state_product(states, at.texts_also_at(r.batch, at.earlier), weights, u);
        if (!at.active) return;
#pragma unroll
        for (int g = 0; g < G; g++) u[g] += state_bias[g];
        CellState after = Cell::forward(gates, u, before);

        d.outputs(at.row, at.unit) = after.h;
        d.memory(at.row, at.unit) = after.memory;
        if (at.has_later) d.states(r.batch.row(at.text, at.later), at.unit) = to_half(after.h);
        if (!r.training) return;
        // The product above skips a text's first token, but the product for U's gradient does not.
        if (!at.has_earlier) d.states(at.row, at.unit) = Half{};
#pragma unroll
        for (int g = 0; g < G; g++) d.gates(at.row, g * units + at.unit) = gates[g];
    }
};

template <class Cell>
struct Backward {
    static constexpr int G = Cell::GATES, WEIGHT_GATES = 1;
    static constexpr bool IN_READING_ORDER = false;

    __device__ __forceinline__ static void tile(const Recurrence& r, const Direction& d,
                                                WeightRows weights, Place at) {
        int units = d.outputs.columns;
        CellState before = at.state_before(r.batch, d);
        float gates[G] = {}, memory = 0, d_output = 0;
        float carry = at.has_later ? d.carry(at.text, at.unit) : 0;
        if (at.active) {
#pragma unroll
            for (int g = 0; g < G; g++) gates[g] = d.gates(at.row, g * units + at.unit);
            memory = d.memory(at.row, at.unit);
            d_output = d.d_outputs(at.row, at.unit);
        }

        int texts = at.texts_also_at(r.batch, at.later);
        int later_row = texts > 0 ? r.batch.row(at.first_text, at.later) : 0;
        float from_later[1], da[G], du[G];
        state_product(from_row(d.du, later_row), texts, weights, from_later);
        if (!at.active) return;
        float dh = d_output + from_later[0] * (1 / GRADIENT_SCALE);
        d.carry(at.text, at.unit) = Cell::backward(gates, memory, before, dh, carry, da, du);

#pragma unroll
        for (int g = 0; g < G; g++) {
            int column = g * units + at.unit;
            d.du(at.row, column) = gradient_to_half(du[g]);
            if (d.da.data != d.du.data) d.da(at.row, column) = gradient_to_half(da[g]);
        }
    }
};

// Counters lie 128 bytes apart, so that polling one does not hold up the next.
constexpr int BARRIER_SPACING = 32;

// Returns once all blocks of this direction and group have arrived, with their writes visible.
// Their arrivals add up to 2^31: the counter's top bit flips, and the rest is 0 for the next time.
__device__ __forceinline__ void wait_for_other_units(unsigned* barriers) {
    constexpr unsigned TOP_BIT = 0x80000000u;
    unsigned* counter = barriers + (blockIdx.z * 2 + blockIdx.y) * BARRIER_SPACING;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        unsigned found = atomicAdd(counter, blockIdx.x == 0 ? TOP_BIT - (gridDim.x - 1) : 1);
        while (((load_acquire(counter) ^ found) & TOP_BIT) == 0) continue;
        __threadfence();
    }
    __syncthreads();
}

// The length of the longest text in this block's group.
__device__ __forceinline__ int step_count(const Recurrence& r) {
    return r.batch.lengths[blockIdx.z * TILE_TEXTS];
}

__device__ __forceinline__ WeightRows block_weights(const Direction& d) {
    int units = d.outputs.columns, first_unit = blockIdx.x * TILE_UNITS;
    return {from_row(d.weights, first_unit), units, units - 1 - first_unit};
}

template <class Pass>
__device__ __forceinline__ void take_step(const Recurrence& r, const Direction& d,
                                          WeightRows weights, int step) {
    bool rising = (blockIdx.y == 0) == Pass::IN_READING_ORDER;
    int position = rising ? step : step_count(r) - 1 - step;
    int texts = r.batch.texts_at(position);
    for (int first = blockIdx.z * TILE_TEXTS; first < texts; first += gridDim.z * TILE_TEXTS) {
        Pass::tile(r, d, weights, Place(r.batch, d.outputs.columns, position, first));
    }
}

template <class Pass>
__device__ __forceinline__ void per_step(const Recurrence& r, int step) {
    if (step >= step_count(r)) return;
    const Direction& d = r.directions[blockIdx.y];
    take_step<Pass>(r, d, block_weights(d), step);
}

template <class Pass>
__device__ __forceinline__ void persistent(const Recurrence& r) {
    int steps = step_count(r);
    if (steps == 0) return;
    const Direction& d = r.directions[blockIdx.y];
    WeightRows weights = make_resident<Pass::WEIGHT_GATES>(block_weights(d), r.resident_stride);
    for (int step = 0; step < steps; step++) {
        if (step > 0) wait_for_other_units(r.barriers);
        take_step<Pass>(r, d, weights, step);
    }
}
