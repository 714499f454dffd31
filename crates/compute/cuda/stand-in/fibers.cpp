// Runs a launch on one processor thread, with a fiber for each CUDA thread.
//
// The order is chosen to expose missing barriers. Blocks, their warps and their lanes are shuffled,
// and whatever was released last runs first. So one lane, one warp and one block always get as far
// ahead of the others as the kernel allows.
#include "fibers.h"

#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <numeric>
#include <random>
#include <vector>

#include "guarded.h"

namespace stand_in {

Thread* current;

namespace {

constexpr unsigned WARP = 32;
constexpr std::size_t STACK_BYTES = 32 * 1024;

struct Fiber;

struct Warp {
    std::vector<Fiber*> at_instruction, at_barrier;
    void (*instruction)(void* const*);
    void* operands[WARP];
};

struct Block {
    unsigned at_barrier = 0;
    std::vector<Warp> warps;
    GuardedMemory shared;

    Block(unsigned threads, unsigned shared_bytes) : warps(threads / WARP), shared(shared_bytes) {}
};

struct Fiber : Thread {
    Block* home;
    jmp_buf suspended;
};

std::vector<Fiber*> pool;
std::deque<Fiber*> ready;  // runs from the back
std::minstd_rand shuffler;
jmp_buf scheduler;
const Kernel* running_kernel;
void** running_arguments;
std::size_t unfinished, pauses_without_progress;

Fiber& this_fiber() { return *static_cast<Fiber*>(current); }

// Switches with _longjmp, because swapcontext makes a system call each time.
void suspend() {
    if (_setjmp(this_fiber().suspended) != 0) return;
    if (ready.empty()) _longjmp(scheduler, 1);
    current = ready.back();
    ready.pop_back();
    _longjmp(this_fiber().suspended, 1);
}

void release(std::vector<Fiber*>& fibers) {
    std::shuffle(fibers.begin(), fibers.end(), shuffler);
    ready.insert(ready.end(), fibers.begin(), fibers.end());
    fibers.clear();
    pauses_without_progress = 0;
}

void release(Block& block) {
    std::vector<Warp*> warps;
    for (Warp& warp : block.warps) warps.push_back(&warp);
    std::shuffle(warps.begin(), warps.end(), shuffler);
    for (Warp* warp : warps) release(warp->at_barrier);
    block.at_barrier = 0;
}

void fiber_main() {
    for (;;) {
        suspend();
        running_kernel->call(running_arguments);
        unfinished--;
    }
}

// Fibers are kept for the life of the process, parked at the top of `fiber_main`.
Fiber* new_fiber() {
    ucontext_t start;
    getcontext(&start);
    start.uc_stack.ss_sp = std::malloc(STACK_BYTES);
    start.uc_stack.ss_size = STACK_BYTES;
    makecontext(&start, fiber_main, 0);
    current = new Fiber();
    if (_setjmp(scheduler) == 0) setcontext(&start);
    return &this_fiber();
}

void run_ready_fibers() {
    current = ready.back();
    ready.pop_back();
    if (_setjmp(scheduler) == 0) _longjmp(this_fiber().suspended, 1);
    if (unfinished != 0) fail("some threads wait at a barrier that the others never reach");
}

void run_together(const unsigned* numbers, Block* const* blocks, unsigned count, Dim3 grid,
                  Dim3 size) {
    while (pool.size() < count * size.x) pool.push_back(new_fiber());
    char* variables = running_kernel->static_shared;
    std::memset(variables, POISON, running_kernel->static_shared_end - variables);

    for (unsigned b = 0; b < count; b++) {
        unsigned number = numbers[b];
        Dim3 place{number % grid.x, number / grid.x % grid.y, number / grid.x / grid.y};
        blocks[b]->shared.poison();
        for (unsigned t = 0; t < size.x; t++) {
            Fiber& fiber = *pool[b * size.x + t];
            fiber.index = {t, 0, 0};
            fiber.block = place;
            fiber.block_size = size;
            fiber.grid_size = grid;
            fiber.shared = blocks[b]->shared.data();
            fiber.copy_group = fiber.copy_count = 0;
            fiber.home = blocks[b];
            fiber.home->warps[t / WARP].at_barrier.push_back(&fiber);
        }
        release(*blocks[b]);
    }
    unfinished = count * size.x;
    run_ready_fibers();
}

}  // namespace

void warp_instruction(void (*instruction)(void* const*), void* operands) {
    Warp& warp = this_fiber().home->warps[current->index.x / WARP];
    if (!warp.at_instruction.empty() && warp.instruction != instruction) {
        fail("the lanes of a warp are at different warp-wide instructions");
    }
    warp.instruction = instruction;
    warp.operands[current->index.x % WARP] = operands;
    warp.at_instruction.push_back(&this_fiber());
    if (warp.at_instruction.size() == WARP) {
        instruction(warp.operands);
        release(warp.at_instruction);
    }
    suspend();
}

void block_barrier() {
    Block& block = *this_fiber().home;
    block.warps[current->index.x / WARP].at_barrier.push_back(&this_fiber());
    if (++block.at_barrier == current->block_size.x) release(block);
    suspend();
}

void pause() {
    if (++pauses_without_progress > 100000) fail("it polls for a value that nobody will write");
    // The rest of its block goes last too, so other blocks act on what they have seen so far.
    for (auto left = ready.size(); left > 0 && ready.back()->home == this_fiber().home; left--) {
        ready.push_front(ready.back());
        ready.pop_back();
    }
    ready.push_front(&this_fiber());
    suspend();
}

void fail(const char* reason) {
    const char* last = running_kernel ? running_kernel->name : "none";
    std::fprintf(stderr, "stand-in driver: %s (last kernel: %s)\n", reason, last);
    std::_Exit(EXIT_FAILURE);
}

void run(const Kernel& kernel, Dim3 grid, Dim3 block, unsigned shared_bytes, bool cooperative,
         void** arguments) {
    running_kernel = &kernel;
    running_arguments = arguments;
    if (block.volume() != block.x || block.x % WARP != 0) fail("a block must be a row of warps");

    std::vector<unsigned> numbers(grid.volume());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::shuffle(numbers.begin(), numbers.end(), shuffler);

    unsigned resident = cooperative ? grid.volume() : 1;
    std::vector<Block*> blocks;
    for (unsigned b = 0; b < resident; b++) blocks.push_back(new Block(block.x, shared_bytes));
    for (unsigned first = 0; first < numbers.size(); first += resident) {
        run_together(&numbers[first], blocks.data(), resident, grid, block);
    }
    for (Block* finished : blocks) delete finished;
}

}  // namespace stand_in
