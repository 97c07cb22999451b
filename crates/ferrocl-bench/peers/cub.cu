// CUB as a peer, on CUDA's first device. Its scratch memory is allocated outside the timing.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "serve.hpp"

static void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
static void reallocate(T*& memory, size_t length) {
    check(cudaFree(memory));
    memory = nullptr;
    check(cudaMalloc(&memory, length * sizeof(T)));
}

template <class T>
static void copy(T* to, const T* from, size_t length) {
    check(cudaMemcpy(to, from, length * sizeof(T), cudaMemcpyDefault));
}

struct UpperHalf {
    __host__ __device__ bool operator()(uint32_t key) const { return key >= 0x80000000u; }
};

struct Cub {
    float *floats = nullptr, *device_total = nullptr;
    uint32_t *keys = nullptr, *result = nullptr;
    int* device_kept = nullptr;
    char* scratch = nullptr;
    size_t scratch_size = 0;
    int length = 0, result_length = 0;
    float total = 0;

    void load(const Input& input) {
        length = input.keys.size();
        reallocate(floats, length);
        reallocate(keys, length);
        reallocate(result, length);
        reallocate(device_total, 1);
        reallocate(device_kept, 1);
        copy(floats, input.floats.data(), length);
        copy(keys, input.keys.data(), length);
    }

    // With null `memory`, CUB only says how much it needs.
    cudaError_t enqueue(const std::string& operation, void* memory, size_t& size) {
        using namespace cub;
        if (operation == "sum") return DeviceReduce::Sum(memory, size, floats, device_total, length);
        if (operation == "scan") return DeviceScan::InclusiveSum(memory, size, keys, result, length);
        if (operation == "sort") return DeviceRadixSort::SortKeys(memory, size, keys, result, length);
        return DeviceSelect::If(memory, size, keys, result, device_kept, length, UpperHalf());
    }

    void prepare(const std::string& operation) {
        size_t size = 0;
        check(enqueue(operation, nullptr, size));
        if (size > scratch_size) reallocate(scratch, scratch_size = size);
        result_length = length;
        check(cudaDeviceSynchronize());
    }

    void run(const std::string& operation) {
        size_t size = scratch_size;
        check(enqueue(operation, scratch, size));
        if (operation == "sum") {
            copy(&total, device_total, 1);
        } else if (operation == "filter") {
            copy(&result_length, device_kept, 1);
        } else {
            check(cudaDeviceSynchronize());
        }
    }

    Keys output() {
        Keys host(result_length);
        copy(host.data(), result, result_length);
        return host;
    }
};

int main() {
    Cub peer;
    serve(peer);
}
