// An OpenCL library with what the installed drivers lack: several platforms, GPUs, OpenCL 1.1, odd
// answers and failures. It aborts on a call that must never reach a driver.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

struct _cl_platform_id { const char *name, *version; };
struct _cl_device_id { int platform; const char *name; cl_device_type type; cl_bool available, compiler, unified; };
// The tests make these themselves.
struct _cl_mem { int references, retain_fails; };

enum { EMPTY, BROKEN, OLD, NEW, EMULATOR, PLATFORMS };
static struct _cl_platform_id platforms[] = {
    {"Empty", "OpenCL 3.0"}, {"Broken", "nonsense"}, {"Old", "OpenCL 1.1 "}, {"New", "OpenCL 3.0 mock"},
    {"Intel(R) FPGA Emulation Platform for OpenCL(TM)", "OpenCL 1.2"},
};
static struct _cl_device_id devices[] = {
    {OLD, "Old CPU  ", CL_DEVICE_TYPE_CPU, 1, 1, 1},
    {NEW, "Simulator", CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU, 1, 1, 0},
    {NEW, "Integrated GPU", CL_DEVICE_TYPE_GPU, 1, 1, 1},
    {NEW, "Busy GPU", CL_DEVICE_TYPE_GPU, 0, 1, 0},
    {NEW, "GPU without a compiler", CL_DEVICE_TYPE_GPU, 1, 0, 0},
    {NEW, "Discrete GPU 4090", CL_DEVICE_TYPE_GPU, 1, 1, 0},
    {NEW, "Signal processor", CL_DEVICE_TYPE_ACCELERATOR, 1, 1, 0},
    {NEW, "llvmpipe (LLVM 15.0.6, 256 bits)", CL_DEVICE_TYPE_CPU, 1, 1, 1},
    {EMULATOR, "FPGA emulator", CL_DEVICE_TYPE_ACCELERATOR, 1, 1, 1},
};

static cl_int answer(const void *data, size_t needed, size_t size, void *value, size_t *size_ret) {
    if (value && size < needed) return CL_INVALID_VALUE;
    if (value) memcpy(value, data, needed);
    if (size_ret) *size_ret = needed;
    return CL_SUCCESS;
}
#define BYTES(data) answer(&(data), sizeof(data), size, value, size_ret)
#define TEXT(text) answer(text, strlen(text) + 1, size, value, size_ret)

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *list, cl_uint *count) {
    // As the loader that ships with CUDA does.
    for (char *at = getenv("OCL_ICD_FILENAMES"); at && (at = strchr(at, ':'));) *at++ = 0;
    for (cl_uint i = 0; i < room && i < PLATFORMS; i++) list[i] = &platforms[i];
    *count = PLATFORMS;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value, size_t *size_ret) {
    if (name == CL_PLATFORM_NAME) return TEXT(platform->name);
    return name == CL_PLATFORM_VERSION ? TEXT(platform->version) : CL_INVALID_VALUE;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *list, cl_uint *count) {
    if (platform == &platforms[BROKEN]) return -9999;
    *count = 0;
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        if (&platforms[devices[i].platform] != platform || !(devices[i].type & type)) continue;
        if (*count < room) list[*count] = &devices[i];
        ++*count;
    }
    return *count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value, size_t *size_ret) {
    static const cl_uint unknown_code = 0x7777, warp = 32;
    static const cl_bitfield unknown_bit = CL_FP_FMA | 1ull << 40;
    if (device->platform == OLD && name > CL_DEVICE_OPENCL_C_VERSION) abort();
    switch (name) {
    case CL_DEVICE_NAME: return TEXT(device->name);
    case CL_DEVICE_VERSION: return TEXT(platforms[device->platform].version);
    case CL_DEVICE_TYPE: return BYTES(device->type);
    case CL_DEVICE_AVAILABLE: return BYTES(device->available);
    case CL_DEVICE_COMPILER_AVAILABLE: return BYTES(device->compiler);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return BYTES(device->unified);
    case CL_DEVICE_VENDOR: return BYTES("Caf\xe9\0Inc\0\0");
    case CL_DEVICE_EXTENSIONS: return TEXT(device->platform == OLD ? "" : " cl_a  cl_nv_device_attribute_query ");
    case CL_DEVICE_LOCAL_MEM_TYPE: return BYTES(unknown_code);
    case CL_DEVICE_SINGLE_FP_CONFIG: return BYTES(unknown_bit);
    case CL_DEVICE_PROFILE: *size_ret = (size_t)-1; return CL_SUCCESS;
    case 0x4003: return BYTES(warp);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                                  cl_image_format *list, cl_uint *count) {
    static const cl_image_format formats[] = {{0x4076, CL_UNORM_INT8}, {CL_R, CL_FLOAT}};
    *count = 2;
    return answer(formats, sizeof formats, room * sizeof *list, list, NULL);
}

cl_int clRetainDevice(cl_device_id device) { abort(); }
cl_int clReleaseDevice(cl_device_id device) { abort(); }
cl_int clUnloadPlatformCompiler(cl_platform_id platform) { abort(); }
cl_int clReleaseContext(cl_context context) { return CL_SUCCESS; }

cl_int clRetainMemObject(cl_mem memory) {
    if (memory->retain_fails) return CL_OUT_OF_HOST_MEMORY;
    memory->references++;
    return CL_SUCCESS;
}

cl_int clReleaseMemObject(cl_mem memory) {
    memory->references--;
    return CL_SUCCESS;
}

// Each way to find an extension function gives one that returns a status of its own.
static cl_int found_by_platform(void *commands) { return -1; }
static cl_int found_by_library(void *commands) { return -2; }
cl_int clFinalizeCommandBufferKHR(void *commands) { abort(); }
cl_int clGetGLObjectInfo(cl_mem memory, cl_uint *type, cl_uint *name) { return CL_INVALID_GL_OBJECT; }

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    if (platform == &platforms[OLD]) abort();
    return platform == &platforms[NEW] && !strcmp(name, "clFinalizeCommandBufferKHR") ? found_by_platform : NULL;
}

void *clGetExtensionFunctionAddress(const char *name) {
    return !strcmp(name, "clFinalizeCommandBufferKHR") ? found_by_library : NULL;
}
