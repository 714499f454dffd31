// The GRU cell. With a = W x + b and u = U h + d, each [3 H] for a token:
//
//   r, z, n = σ(a0 + u0), σ(a1 + u1), tanh(a2 + r u2)
//   h' = (1 - z) n + z h
//
// The reset comes after the product with the state, so one product serves all three gates. Its
// memory is u2, and it carries back the part of dh that bypasses the gates. recurrence.cuh has the
// loop and the shapes.
#include "recurrence.cuh"

struct Gru {
    static constexpr int GATES = 3;

    // `gates` holds a on the way in, and r, z, n on the way out.
    __device__ static CellState forward(float (&gates)[3], const float (&u)[3], CellState before) {
        float r = gates[0] = sigmoid(gates[0] + u[0]);
        float z = gates[1] = sigmoid(gates[1] + u[1]);
        float n = gates[2] = tanhf(gates[2] + r * u[2]);
        return {(1 - z) * n + z * before.h, u[2]};
    }

    __device__ static float backward(const float (&gates)[3], float u2, CellState before, float dh,
                                     float carry, float (&da)[3], float (&du)[3]) {
        float r = gates[0], z = gates[1], n = gates[2];
        dh += carry;
        da[2] = dh * (1 - z) * (1 - n * n);
        du[2] = da[2] * r;
        da[0] = du[0] = da[2] * u2 * r * (1 - r);
        da[1] = du[1] = dh * (before.h - n) * z * (1 - z);
        return dh * z;
    }
};

extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    gru_forward_step(const __grid_constant__ Recurrence r, int step) {
    per_step<Forward<Gru>>(r, step);
}

extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    gru_forward_persistent(const __grid_constant__ Recurrence r) {
    persistent<Forward<Gru>>(r);
}

extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    gru_backward_step(const __grid_constant__ Recurrence r, int step) {
    per_step<Backward<Gru>>(r, step);
}

extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    gru_backward_persistent(const __grid_constant__ Recurrence r) {
    persistent<Backward<Gru>>(r);
}
