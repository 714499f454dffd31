// The part of CUDA C++ that the kernels use, for a host compiler.
#pragma once
#include <math.h>

#include <cstring>
#include <utility>

#include "fibers.h"

#define __global__
#define __device__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// Blocks run one at a time, so they can take turns with one copy, which is poisoned in between.
// Cooperative kernels must use dynamic shared memory instead.
#define __shared__ static __attribute__((section("stand_in_shared")))
extern "C" char __start_stand_in_shared[], __stop_stand_in_shared[];

#define threadIdx (stand_in::current->index)
#define blockIdx (stand_in::current->block)
#define blockDim (stand_in::current->block_size)
#define gridDim (stand_in::current->grid_size)

struct alignas(8) float2 {
    float x, y;
};
struct alignas(16) float4 {
    float x, y, z, w;
};
struct alignas(8) uint2 {
    unsigned x, y;
};
struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }

inline void __syncthreads() { stand_in::block_barrier(); }
// One processor thread sees its own writes in order, so a missing fence cannot be seen here.
inline void __threadfence() {}

inline unsigned atomicAdd(unsigned* address, unsigned value) {
    return std::exchange(*address, *address + value);
}

inline float __shfl_xor_sync(unsigned lanes, float value, int mask) {
    struct Operands {
        float given, taken;
        int mask;
    } mine{value, 0, mask};
    if (lanes != 0xffffffff) stand_in::fail("only whole warps may shuffle");
    auto exchange = [](void* const* warp) {
        for (int lane = 0; lane < 32; lane++) {
            auto& operands = *static_cast<Operands*>(warp[lane]);
            operands.taken = static_cast<Operands*>(warp[lane ^ operands.mask])->given;
        }
    };
    stand_in::warp_instruction(exchange, &mine);
    return mine.taken;
}

namespace stand_in {

// Gives any kernel the one signature that the driver calls.
template <auto kernel>
struct Exported;

template <class... Arguments, void (*kernel)(Arguments...)>
struct Exported<kernel> {
    static constexpr std::size_t SIZES[] = {sizeof(Arguments)...};

    template <std::size_t... position>
    static void unpack(void** arguments, std::index_sequence<position...>) {
        kernel(*static_cast<Arguments*>(arguments[position])...);
    }

    static void call(void** arguments) {
        unpack(arguments, std::index_sequence_for<Arguments...>{});
    }

    static Kernel describe(const char* name) {
        char *shared = __start_stand_in_shared, *shared_end = __stop_stand_in_shared;
        return {name, call, sizeof...(Arguments), SIZES, shared, shared_end};
    }
};

}  // namespace stand_in

#define STAND_IN_EXPORT(name) \
    stand_in::Kernel stand_in_##name = stand_in::Exported<name>::describe(#name);
