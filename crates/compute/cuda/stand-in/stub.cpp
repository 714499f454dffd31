// A stand-in for the toolkit's stub of libcuda, which is only there to link against.
constexpr int STUB_LIBRARY = 34;

extern "C" {
int cuInit(unsigned) { return STUB_LIBRARY; }
int cuDriverGetVersion(int*) { return STUB_LIBRARY; }
int cuGetErrorString(int, const char**) { return STUB_LIBRARY; }
}
