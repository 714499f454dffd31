// A stand-in for libnvrtc: it compiles the sources that it is given for the host, with the twin of
// primitives.cuh in place of the real one, into a shared library that the stand-in driver loads.
//
// STAND_IN_FOLDER holds the stand-in's headers and libcuda.so.1, and keeps what is compiled.
// A file in STAND_IN_MUTANTS replaces the source of its name, for scripts/mutate-kernels.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

namespace {

enum Status { SUCCESS = 0, INVALID_OPTION = 5, COMPILATION = 6 };

struct Program {
    std::map<std::string, std::string> files;
    std::string log, image;
};

std::string contents(const std::string& path) {
    std::stringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

// A line for each `__global__ void NAME(` or `__global__ void __launch_bounds__(...) NAME(`.
std::string exports(const std::string& source) {
    const std::string start = "__global__ void", bounds = "__launch_bounds__";
    std::string lines;
    for (auto at = source.find(start); at != source.npos; at = source.find(start, at)) {
        at = source.find_first_not_of(" \n", at + start.size());
        if (source.compare(at, bounds.size(), bounds) == 0) {
            at = source.find_first_not_of(" \n", source.find(')', at) + 1);
        }
        lines += "STAND_IN_EXPORT(" + source.substr(at, source.find('(', at) - at) + ")\n";
    }
    return lines;
}

// Builds `folder`/module.so unless it is there. Tests in other processes wait for one build.
bool build(const Program& program, const std::string& folder, int architecture) {
    mkdir(folder.c_str(), 0755);
    int lock = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    bool built = access((folder + "/module.so").c_str(), F_OK) == 0;
    if (!built) {
        std::ofstream module(folder + "/module.cpp");
        module << "#include \"main.cu\"\n";
        for (const auto& [name, text] : program.files) {
            if (name != "primitives.cuh") std::ofstream(folder + "/" + name) << text;
            module << exports(text);
        }
        module.close();
        std::string command =
            "cd '" + folder + "' && ${CXX:-c++} -std=c++17 -O1 -shared -fPIC -fno-strict-aliasing" +
            " -fsanitize=alignment -fsanitize-undefined-trap-on-error -I.. -D__CUDA_ARCH__=" +
            std::to_string(architecture) + " module.cpp '" + folder + "/../libcuda.so.1'" +
            " -o partial.so 2> log && mv partial.so module.so";
        built = std::system(command.c_str()) == 0;
    }
    close(lock);
    return built;
}

Status give_size(const std::string& text, std::size_t* size) {
    *size = text.size() + 1;
    return SUCCESS;
}

Status give(const std::string& text, char* place) {
    std::memcpy(place, text.c_str(), text.size() + 1);
    return SUCCESS;
}

}  // namespace

extern "C" {

Status nvrtcVersion(int* major, int* minor) {
    *major = std::atoi(std::getenv("STAND_IN_NVRTC_MAJOR"));
    *minor = 0;
    return SUCCESS;
}

Status nvrtcCreateProgram(Program** program, const char* source, const char*, int header_count,
                          const char* const* headers, const char* const* names) {
    *program = new Program;
    (*program)->files["main.cu"] = source;
    const char* mutants = std::getenv("STAND_IN_MUTANTS");
    for (int i = 0; i < header_count; i++) {
        std::string mutant = mutants ? contents(std::string(mutants) + "/" + names[i]) : "";
        (*program)->files[names[i]] = mutant.empty() ? headers[i] : mutant;
    }
    return SUCCESS;
}

Status nvrtcDestroyProgram(Program** program) {
    delete *program;
    return SUCCESS;
}

Status nvrtcCompileProgram(Program* program, int option_count, const char* const* options) {
    int capability = 0;
    for (int i = 0; i < option_count; i++) {
        std::sscanf(options[i], "--gpu-architecture=sm_%d", &capability);
    }
    if (capability < 75 || capability > 121) {
        program->log = "nvrtc: error: invalid value for --gpu-architecture (-arch)";
        return INVALID_OPTION;
    }
    // The kernels compute otherwise only below sm_80, so two builds serve all cards.
    int architecture = capability < 80 ? 750 : 800;
    std::string content = std::to_string(architecture);
    for (const auto& [name, text] : program->files) content += name + text;
    std::string folder = std::getenv("STAND_IN_FOLDER");
    folder += "/kernels-" + std::to_string(std::hash<std::string>{}(content));

    if (!build(*program, folder, architecture)) {
        program->log = contents(folder + "/log");
        return COMPILATION;
    }
    program->image = "sm_" + std::to_string(capability) + " " + folder + "/module.so";
    return SUCCESS;
}

Status nvrtcGetProgramLogSize(Program* p, std::size_t* size) { return give_size(p->log, size); }
Status nvrtcGetProgramLog(Program* p, char* log) { return give(p->log, log); }
Status nvrtcGetCUBINSize(Program* p, std::size_t* size) { return give_size(p->image, size); }
Status nvrtcGetCUBIN(Program* p, char* image) { return give(p->image, image); }

}  // extern "C"
