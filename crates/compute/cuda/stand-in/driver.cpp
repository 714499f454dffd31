// A stand-in for libcuda, with the calls that bronca makes and the refusals of a real driver.
//
// The card is described by STAND_IN_* environment variables: see `Machine` in mod.rs.
#include <dlfcn.h>
#include <signal.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "fibers.h"
#include "guarded.h"

using namespace stand_in;

namespace {

enum Status {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NO_DEVICE = 100,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    NO_BINARY_FOR_GPU = 209,
    ILLEGAL_STATE = 401,
    NOT_FOUND = 500,
    COOPERATIVE_LAUNCH_TOO_LARGE = 720,
    STREAM_CAPTURE_UNSUPPORTED = 900,
};

constexpr int DEFAULT_SHARED_LIMIT = 48 * 1024;

struct Function {
    const Kernel* kernel;
    int shared_limit = DEFAULT_SHARED_LIMIT;
};

struct Launch {
    const Kernel* kernel;
    Dim3 grid, block;
    unsigned shared_bytes;
    bool cooperative;
    std::vector<std::vector<char>> arguments;
};

using Graph = std::vector<Launch>;

struct Stream {
    Graph* capture = nullptr;
};

std::mutex lock;
std::map<const char*, GuardedMemory> allocations;
std::map<std::string, long> counts;
thread_local void* context;

long setting(const std::string& name) {
    const char* value = std::getenv(("STAND_IN_" + name).c_str());
    if (!value) fail("a STAND_IN_* variable is missing: start tests through mod.rs");
    return std::atol(value);
}

bool is_broken(const std::string& part) {
    const char* broken = std::getenv("STAND_IN_BROKEN");
    return broken && part == broken;
}

int resident_blocks(int threads, std::size_t shared_bytes) {
    return std::min<long>(1024 / threads, setting("SHARED_BYTES") / (shared_bytes + 1));
}

// Real drivers let some of these calls be captured, but bronca should capture only launches.
Status check_access(const char* first, std::size_t bytes, const Stream* stream) {
    if (!context) return INVALID_CONTEXT;
    if (stream->capture) return STREAM_CAPTURE_UNSUPPORTED;
    auto after = allocations.upper_bound(first);
    bool inside = after != allocations.begin() && std::prev(after)->second.holds(first, bytes);
    return inside ? SUCCESS : INVALID_VALUE;
}

void execute(Launch& launch) {
    if (is_broken(launch.kernel->name)) return;
    std::vector<void*> arguments;
    for (auto& bytes : launch.arguments) arguments.push_back(bytes.data());
    counts[launch.kernel->name]++;
    run(*launch.kernel, launch.grid, launch.block, launch.shared_bytes, launch.cooperative,
        arguments.data());
}

Status submit(const Function& function, Launch launch, Stream* stream, void** arguments) {
    std::lock_guard guard(lock);
    if (!context) return INVALID_CONTEXT;
    Dim3 grid = launch.grid;
    if (grid.volume() == 0 || grid.y > 65535 || grid.z > 65535) return INVALID_VALUE;
    if (launch.block.volume() > 1024) return INVALID_VALUE;
    if (int(launch.shared_bytes) > function.shared_limit) return INVALID_VALUE;
    long room = setting("MULTIPROCESSORS") * resident_blocks(launch.block.x, launch.shared_bytes);
    if (launch.cooperative && grid.volume() > room) return COOPERATIVE_LAUNCH_TOO_LARGE;

    for (unsigned i = 0; i < launch.kernel->argument_count; i++) {
        const char* bytes = static_cast<const char*>(arguments[i]);
        launch.arguments.emplace_back(bytes, bytes + launch.kernel->argument_sizes[i]);
    }
    if (stream->capture) {
        stream->capture->push_back(launch);
    } else {
        execute(launch);
    }
    return SUCCESS;
}

template <class T, class Value>
Status answer(T* place, Value value) {
    *place = value;
    return SUCCESS;
}

template <class T>
Status destroy(T* object) {
    delete object;
    return SUCCESS;
}

}  // namespace

extern "C" {

// For tests: how often a kernel has run, or how many "graphs built" and "graphs replayed".
long stand_in_count(const char* name) {
    std::lock_guard guard(lock);
    return counts[name];
}

Status cuInit(unsigned) {
    signal(SIGSEGV, [](int) { fail("an access is out of bounds"); });
    for (int trap : {SIGILL, SIGTRAP}) signal(trap, [](int) { fail("an access is misaligned"); });
    return setting("CARDS") > 0 ? SUCCESS : NO_DEVICE;
}

Status cuDriverGetVersion(int* version) { return answer(version, setting("DRIVER_VERSION")); }
Status cuGetErrorString(Status, const char** text) { return answer(text, "stand-in refusal"); }
Status cuDeviceGet(int* device, int ordinal) { return answer(device, ordinal); }

Status cuDeviceGetName(char* name, int length, int) {
    std::snprintf(name, length, "Stand-in");
    return SUCCESS;
}

Status cuDeviceGetAttribute(int* value, int attribute, int) {
    switch (attribute) {
        case 16: return answer(value, setting("MULTIPROCESSORS"));
        case 75: return answer(value, setting("CAPABILITY") / 10);
        case 76: return answer(value, setting("CAPABILITY") % 10);
        case 95: return answer(value, setting("COOPERATIVE"));
        case 97: return answer(value, setting("SHARED_BYTES"));  // a block's, after opting in
        case 115: return answer(value, 0);                       // memory pools
        default: return INVALID_VALUE;
    }
}

Status cuDevicePrimaryCtxRetain(void** primary, int) { return answer(primary, &allocations); }
Status cuDevicePrimaryCtxRelease_v2(int) { return SUCCESS; }
Status cuCtxGetCurrent(void** current) { return answer(current, context); }
Status cuCtxSetCurrent(void* chosen) { return answer(&context, chosen); }

Status cuStreamCreate(Stream** stream, unsigned) { return answer(stream, new Stream); }
Status cuStreamDestroy_v2(Stream* stream) { return destroy(stream); }
Status cuStreamSynchronize(Stream* stream) {
    return stream->capture ? STREAM_CAPTURE_UNSUPPORTED : SUCCESS;
}

Status cuMemAlloc_v2(char** address, std::size_t bytes) {
    std::lock_guard guard(lock);
    if (!context) return INVALID_CONTEXT;
    if (bytes == 0) return INVALID_VALUE;
    if (long(bytes) > setting("LARGEST_ALLOCATION")) return OUT_OF_MEMORY;
    auto place = allocations.emplace(nullptr, bytes).first;
    auto node = allocations.extract(place);
    *address = node.mapped().data();
    node.key() = *address;
    allocations.insert(std::move(node));
    return SUCCESS;
}

Status cuMemFree_v2(char* address) {
    std::lock_guard guard(lock);
    if (!context || allocations.erase(address) == 0) fail("a bad free");
    return SUCCESS;
}

Status cuMemsetD8Async(char* to, unsigned char value, std::size_t bytes, Stream* stream) {
    std::lock_guard guard(lock);
    Status status = check_access(to, bytes, stream);
    if (status == SUCCESS) std::memset(to, value, bytes);
    return status;
}

Status cuMemcpyHtoDAsync_v2(char* to, const void* from, std::size_t bytes, Stream* stream) {
    std::lock_guard guard(lock);
    Status status = check_access(to, bytes, stream);
    if (status == SUCCESS) std::memcpy(to, from, bytes);
    return status;
}

Status cuMemcpyDtoHAsync_v2(void* to, const char* from, std::size_t bytes, Stream* stream) {
    std::lock_guard guard(lock);
    Status status = check_access(from, bytes, stream);
    if (status == SUCCESS) std::memcpy(to, from, bytes);
    return status;
}

// An image, as written by nvrtc.cpp, is "sm_NN " and the path of a shared library.
Status cuModuleLoadData(void** module, const char* image) {
    int capability, path_start;
    if (!context) return INVALID_CONTEXT;
    if (std::sscanf(image, "sm_%d %n", &capability, &path_start) != 1) return INVALID_IMAGE;
    if (capability != setting("CAPABILITY")) return NO_BINARY_FOR_GPU;
    *module = dlopen(image + path_start, RTLD_NOW);
    return *module ? SUCCESS : INVALID_IMAGE;
}

Status cuModuleUnload(void*) { return SUCCESS; }

Status cuModuleGetFunction(Function** function, void* module, const char* name) {
    void* kernel = dlsym(module, (std::string("stand_in_") + name).c_str());
    return kernel ? answer(function, new Function{static_cast<Kernel*>(kernel)}) : NOT_FOUND;
}

Status cuFuncSetAttribute(Function* function, int attribute, int value) {
    constexpr int MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;
    if (attribute != MAX_DYNAMIC_SHARED_SIZE_BYTES) return INVALID_VALUE;
    if (value > setting("SHARED_BYTES")) return INVALID_VALUE;
    return answer(&function->shared_limit, value);
}

Status cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Function* function, int threads,
                                                   std::size_t shared_bytes) {
    if (!context) return INVALID_CONTEXT;
    bool allowed = long(shared_bytes) <= function->shared_limit;
    return answer(blocks, allowed ? resident_blocks(threads, shared_bytes) : 0);
}

Status cuLaunchKernel(Function* function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                      unsigned by, unsigned bz, unsigned shared_bytes, Stream* stream,
                      void** arguments, void**) {
    Launch launch{function->kernel, {gx, gy, gz}, {bx, by, bz}, shared_bytes, false, {}};
    return submit(*function, launch, stream, arguments);
}

Status cuLaunchCooperativeKernel(Function* function, unsigned gx, unsigned gy, unsigned gz,
                                 unsigned bx, unsigned by, unsigned bz, unsigned shared_bytes,
                                 Stream* stream, void** arguments) {
    if (!setting("COOPERATIVE")) return INVALID_VALUE;
    Launch launch{function->kernel, {gx, gy, gz}, {bx, by, bz}, shared_bytes, true, {}};
    return submit(*function, launch, stream, arguments);
}

Status cuStreamBeginCapture_v2(Stream* stream, int) {
    return stream->capture ? ILLEGAL_STATE : answer(&stream->capture, new Graph);
}

Status cuStreamEndCapture(Stream* stream, Graph** graph) {
    if (!stream->capture) return ILLEGAL_STATE;
    *graph = stream->capture;
    return answer(&stream->capture, nullptr);
}

Status cuGraphInstantiateWithFlags(Graph** executable, Graph* graph, unsigned long long) {
    std::lock_guard guard(lock);
    counts["graphs built"]++;
    return answer(executable, new Graph(*graph));
}

Status cuGraphLaunch(Graph* executable, Stream* stream) {
    std::lock_guard guard(lock);
    if (!context) return INVALID_CONTEXT;
    if (stream->capture) return STREAM_CAPTURE_UNSUPPORTED;
    counts["graphs replayed"]++;
    for (Launch& launch : *executable) execute(launch);
    if (is_broken("replays")) executable->clear();
    return SUCCESS;
}

Status cuGraphDestroy(Graph* graph) { return destroy(graph); }
Status cuGraphExecDestroy(Graph* executable) { return destroy(executable); }

}  // extern "C"
