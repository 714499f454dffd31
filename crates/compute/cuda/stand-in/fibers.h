// What a kernel compiled for the host needs from the stand-in driver.
#pragma once
#include <cstddef>

namespace stand_in {

struct Dim3 {
    unsigned x, y, z;
    unsigned volume() const { return x * y * z; }
};

// A `copy_async` that has been started. It lands only when its thread waits for it.
struct Copy {
    void* to;
    const void* from;  // null for zeros
    int group;
};

// One CUDA thread.
struct Thread {
    Dim3 index, block, block_size, grid_size;
    char* shared;  // its block's dynamic shared memory
    int copy_group, copy_count;
    Copy copies[32];
};

// A compiled kernel, exported by its module as `stand_in_NAME`.
struct Kernel {
    const char* name;
    void (*call)(void** arguments);
    unsigned argument_count;
    const std::size_t* argument_sizes;
    char *static_shared, *static_shared_end;  // all `__shared__` variables of the module
};

extern Thread* current;

// Waits for the whole warp. The last lane to arrive runs `instruction` on every lane's operands.
void warp_instruction(void (*instruction)(void* const* operands_by_lane), void* operands);
void block_barrier();
// Lets every other thread run as far as it can. For loops that poll memory.
void pause();
[[noreturn]] void fail(const char* reason);

// Runs a launch to its end: block by block, or all blocks at once if it is cooperative.
void run(const Kernel& kernel, Dim3 grid, Dim3 block, unsigned shared_bytes, bool cooperative,
         void** arguments);

}  // namespace stand_in
