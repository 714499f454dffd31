// The LSTM cell. With a = W x + b and u = U h + d, each [4 H] for a token:
//
//   i, f, g, o = σ(a0 + u0), σ(a1 + u1), tanh(a2 + u2), σ(a3 + u3)
//   c' = f c + i g       h' = o tanh(c')
//
// Its memory is c, and it carries back dc. Since a and u are only ever added, they have one
// gradient, which is stored once. recurrence.cuh has the loop and the shapes.
#include "recurrence.cuh"

struct Lstm {
    static constexpr int GATES = 4;

    // `gates` holds a on the way in, and i, f, g, o on the way out.
    __device__ static CellState forward(float (&gates)[4], const float (&u)[4], CellState before) {
        float i = gates[0] = sigmoid(gates[0] + u[0]);
        float f = gates[1] = sigmoid(gates[1] + u[1]);
        float g = gates[2] = tanhf(gates[2] + u[2]);
        float o = gates[3] = sigmoid(gates[3] + u[3]);
        float c = f * before.memory + i * g;
        return {o * tanhf(c), c};
    }

    __device__ static float backward(const float (&gates)[4], float c, CellState before, float dh,
                                     float carry, float (&da)[4], float (&du)[4]) {
        float i = gates[0], f = gates[1], g = gates[2], o = gates[3];
        float squashed = tanhf(c);
        float dc = carry + dh * o * (1 - squashed * squashed);
        da[0] = du[0] = dc * g * i * (1 - i);
        da[1] = du[1] = dc * before.memory * f * (1 - f);
        da[2] = du[2] = dc * i * (1 - g * g);
        da[3] = du[3] = dh * squashed * o * (1 - o);
        return dc * f;
    }
};

extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    lstm_forward_step(const __grid_constant__ Recurrence r, int step) {
    per_step<Forward<Lstm>>(r, step);
}

extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    lstm_forward_persistent(const __grid_constant__ Recurrence r) {
    persistent<Forward<Lstm>>(r);
}

extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    lstm_backward_step(const __grid_constant__ Recurrence r, int step) {
    per_step<Backward<Lstm>>(r, step);
}

extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    lstm_backward_persistent(const __grid_constant__ Recurrence r) {
    persistent<Backward<Lstm>>(r);
}
