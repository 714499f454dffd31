// Host twins of kernels/primitives.cuh. The fragment layouts are those of the PTX manual's
// "Matrix Fragments for mma.m16n8k16 with floating point type" and "ldmatrix".
#pragma once
#include <cstdint>

#include "language.h"

struct Half {
    unsigned short bits;
};

namespace stand_in {

inline void require_alignment(const void* address) {
    if (reinterpret_cast<std::uintptr_t>(address) % 16 != 0) fail("an access is misaligned");
}

#if __CUDA_ARCH__ >= 800

inline float widen(unsigned bits) {
    float value;
    bits <<= 16;
    std::memcpy(&value, &bits, 4);
    return value;
}

inline unsigned short narrow(float value) {
    if (isnan(value)) return 0x7fff;
    unsigned bits;
    std::memcpy(&bits, &value, 4);
    return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#else

inline float widen(unsigned bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 0 ? fraction : (1024 + fraction) * float(1 << (exponent - 1));
    if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
    return size * (bits & 0x8000 ? -0x1p-24f : 0x1p-24f);
}

inline unsigned short narrow(float value) {
    if (isnan(value)) return 0x7fff;
    unsigned sign = signbit(value) ? 0x8000 : 0;
    float size = fabsf(value);
    if (size >= 65520) return sign | 0x7c00;
    int exponent = size < 0x1p-14f ? -14 : ilogbf(size);
    // A fraction that rounds up to 2048 carries into the exponent, as it should.
    return sign | (((exponent + 14) << 10) + int(nearbyintf(ldexpf(size, 10 - exponent))));
}

#endif

inline float element(const unsigned* registers, int i) {
    return widen(registers[i / 2] >> (i % 2 * 16) & 0xffff);
}

struct Multiplication {
    float* c;
    const unsigned* a;
    unsigned b[2];
};

inline void multiply(void* const* warp) {
    float a[16][16], b[16][8];
    for (int lane = 0; lane < 32; lane++) {
        auto& mine = *static_cast<Multiplication*>(warp[lane]);
        int group = lane >> 2, in_group = lane % 4;
        for (int i = 0; i < 8; i++) {
            int row = i < 2 || (4 <= i && i < 6) ? group : group + 8;
            a[row][in_group * 2 + (i & 1) + (i < 4 ? 0 : 8)] = element(mine.a, i);
        }
        for (int i = 0; i < 4; i++) {
            b[in_group * 2 + (i & 1) + (i < 2 ? 0 : 8)][group] = element(mine.b, i);
        }
    }
    for (int lane = 0; lane < 32; lane++) {
        for (int i = 0; i < 4; i++) {
            int row = (lane >> 2) + (i < 2 ? 0 : 8), column = lane % 4 * 2 + (i & 1);
            float sum = 0;
            for (int k = 0; k < 16; k++) sum += a[row][k] * b[k][column];
            static_cast<Multiplication*>(warp[lane])->c[i] += sum;
        }
    }
}

struct MatrixLoad {
    unsigned* registers;
    const Half* row;
};

template <bool TRANSPOSED>
void load_four_matrices(void* const* warp) {
    for (int matrix = 0; matrix < 4; matrix++) {
        auto at = [&](int row, int column) -> unsigned {
            if (TRANSPOSED) std::swap(row, column);
            return static_cast<MatrixLoad*>(warp[matrix * 8 + row])->row[column].bits;
        };
        for (int lane = 0; lane < 32; lane++) {
            int row = lane / 4, column = lane % 4 * 2;
            unsigned pair = at(row, column) | at(row, column + 1) << 16;
            static_cast<MatrixLoad*>(warp[lane])->registers[matrix] = pair;
        }
    }
}

}  // namespace stand_in

inline Half to_half(float value) { return {stand_in::narrow(value)}; }
inline float to_float(Half value) { return stand_in::widen(value.bits); }

inline void multiply_add(float (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    stand_in::Multiplication operands{c, a, {b0, b1}};
    stand_in::warp_instruction(stand_in::multiply, &operands);
}

template <bool TRANSPOSED>
void load_matrices(unsigned (&registers)[4], const Half* row) {
    stand_in::require_alignment(row);
    stand_in::MatrixLoad operands{registers, row};
    stand_in::warp_instruction(stand_in::load_four_matrices<TRANSPOSED>, &operands);
}

// The destination holds poison until the copy is waited for.
inline void copy_async(Half* to, const Half* from, bool present) {
    stand_in::require_alignment(to);
    stand_in::require_alignment(from);
    stand_in::Thread& thread = *stand_in::current;
    if (thread.copy_count == 32) stand_in::fail("too many copies are in flight");
    thread.copies[thread.copy_count++] = {to, present ? from : nullptr, thread.copy_group};
    std::memset(to, 0xff, 16);
}

inline void commit_copies() { stand_in::current->copy_group++; }

template <int PENDING>
void wait_for_copies() {
    stand_in::Thread& thread = *stand_in::current;
    int kept = 0;
    for (int i = 0; i < thread.copy_count; i++) {
        stand_in::Copy copy = thread.copies[i];
        if (copy.group >= thread.copy_group - PENDING) {
            thread.copies[kept++] = copy;
        } else if (copy.from) {
            std::memcpy(copy.to, copy.from, 16);
        } else {
            std::memset(copy.to, 0, 16);
        }
    }
    thread.copy_count = kept;
}

inline uint4 load_past_l1(const Half* from) { return *reinterpret_cast<const uint4*>(from); }

inline unsigned load_acquire(const unsigned* from) {
    stand_in::pause();
    return *from;
}

inline Half* dynamic_shared_memory() { return reinterpret_cast<Half*>(stand_in::current->shared); }
