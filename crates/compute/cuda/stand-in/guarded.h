// Device memory that shows mistakes.
#pragma once
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "fibers.h"

namespace stand_in {

// Reads as NaN in f32, bf16 and f16, and as -1 in an index.
constexpr char POISON = char(0xff);

// Starts out poisoned, and ends, to the nearest 16 bytes, where a forbidden zone begins. The poison
// between the zone before it and its first byte must be intact when it is freed.
class GuardedMemory {
   public:
    explicit GuardedMemory(std::size_t bytes) : bytes_(bytes) {
        if (bytes == 0) return;
        std::size_t page = sysconf(_SC_PAGESIZE);
        usable_ = (bytes + page - 1) / page * page;
        void* mapping = mmap(nullptr, usable_ + 2 * ZONE, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (mapping == MAP_FAILED) fail("the host is out of memory");
        start_ = static_cast<char*>(mapping) + ZONE;
        mprotect(start_, usable_, PROT_READ | PROT_WRITE);
        std::memset(start_, POISON, usable_);
        data_ = start_ + usable_ - (bytes + 15) / 16 * 16;
    }

    GuardedMemory(const GuardedMemory&) = delete;

    ~GuardedMemory() {
        if (bytes_ == 0) return;
        auto intact = [](char byte) { return byte == POISON; };
        bool before = std::all_of(start_, data_, intact);
        bool after = std::all_of(data_ + bytes_, start_ + usable_, intact);
        if (!before || !after) fail("a kernel wrote outside a buffer");
        munmap(start_ - ZONE, usable_ + 2 * ZONE);
    }

    char* data() const { return data_; }
    void poison() { std::fill_n(data_, bytes_, POISON); }
    bool holds(const char* first, std::size_t bytes) const {
        return first >= data_ && first + bytes <= data_ + bytes_;
    }

   private:
    static constexpr std::size_t ZONE = 1 << 20;
    std::size_t bytes_, usable_ = 0;
    char *start_ = nullptr, *data_ = nullptr;
};

}  // namespace stand_in
