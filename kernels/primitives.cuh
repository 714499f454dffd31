// All the inline PTX. Each function has a host twin in crates/compute/cuda/stand-in/primitives.cuh.
//
// No toolkit header is included anywhere, so NVRTC alone can compile the kernels.
#pragma once

// bf16 from sm_80 on, f16 before.
struct Half {
    unsigned short bits;
};

__device__ __forceinline__ Half to_half(float value) {
    Half half;
#if __CUDA_ARCH__ >= 800
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(half.bits) : "f"(value));
#else
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(value));
#endif
    return half;
}

__device__ __forceinline__ float to_float(Half half) {
#if __CUDA_ARCH__ >= 800
    return __uint_as_float(unsigned(half.bits) << 16);
#else
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half.bits));
    return value;
#endif
}

// C[16, 8] += A[16, 16] B[16, 8] on the tensor cores, by a whole warp. With g = lane / 4 and
// k = lane % 4 * 2, each register of `a` and `b` holds elements k and k + 1:
//
//   a[0] = A[g, k]    a[1] = A[g + 8, k]    a[2] = A[g, k + 8]    a[3] = A[g + 8, k + 8]
//   b0 = B[k, g]      b1 = B[k + 8, g]
//   c = C[g, k], C[g, k + 1], C[g + 8, k], C[g + 8, k + 1]
__device__ __forceinline__ void multiply_add(float (&c)[4], const unsigned (&a)[4], unsigned b0,
                                             unsigned b1) {
#if __CUDA_ARCH__ >= 800
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#else
    // sm_75 has only the instruction of half the depth.
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};\n"
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#endif
}

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
    return unsigned(__cvta_generic_to_shared(pointer));
}

// Loads four 8 x 8 matrices M from shared memory, by a whole warp. Lane 8 m + r points at row r of
// matrix m, aligned to 16 bytes. registers[m] gets M[g, k] and M[g, k + 1], or M[k, g] and
// M[k + 1, g] if TRANSPOSED.
template <bool TRANSPOSED>
__device__ __forceinline__ void load_matrices(unsigned (&registers)[4], const Half* row) {
    if constexpr (TRANSPOSED) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(registers[0]), "=r"(registers[1]), "=r"(registers[2]),
                       "=r"(registers[3])
                     : "r"(shared_address(row))
                     : "memory");
    } else {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(registers[0]), "=r"(registers[1]), "=r"(registers[2]),
                       "=r"(registers[3])
                     : "r"(shared_address(row))
                     : "memory");
    }
}

// Starts copying 8 values from global to shared memory, or 8 zeros if they are not `present`.
// Both addresses are aligned to 16 bytes. Before sm_80 the copy is an ordinary one.
__device__ __forceinline__ void copy_async(Half* to, const Half* from, bool present) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 :
                 : "r"(shared_address(to)), "l"(__cvta_generic_to_global(from)),
                   "r"(present ? 16 : 0)
                 : "memory");
#else
    *reinterpret_cast<uint4*>(to) = present ? *reinterpret_cast<const uint4*>(from) : uint4{};
#endif
}

// Closes a group of this thread's copies.
__device__ __forceinline__ void commit_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all this thread's groups but the PENDING latest. Other threads need a barrier too.
template <int PENDING>
__device__ __forceinline__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
#endif
}

// Reads 8 values that another block may have written during this launch: L1 is not coherent.
__device__ __forceinline__ uint4 load_past_l1(const Half* from) {
    uint4 values;
    asm volatile("ld.global.cg.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(values.x), "=r"(values.y), "=r"(values.z), "=r"(values.w)
                 : "l"(__cvta_generic_to_global(from))
                 : "memory");
    return values;
}

__device__ __forceinline__ unsigned load_acquire(const unsigned* from) {
    unsigned value;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(from) : "memory");
    return value;
}

__device__ __forceinline__ Half* dynamic_shared_memory() {
    extern __shared__ uint4 aligned_to_16_bytes[];
    return reinterpret_cast<Half*>(aligned_to_16_bytes);
}
