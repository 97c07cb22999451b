// CUB as a peer, on CUDA's first device. Its scratch memory is allocated outside the timing.
#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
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

template <class T>
static void upload(T*& memory, const std::vector<T>& host) {
    reallocate(memory, host.size());
    copy(memory, host.data(), host.size());
}

struct UpperHalf {
    __host__ __device__ bool operator()(uint32_t key) const { return key >= 0x80000000u; }
};

struct Cub {
    float *floats = nullptr, *device_total = nullptr;
    uint32_t *keys = nullptr, *result = nullptr, *values = nullptr;
    uint32_t *runs = nullptr, *rising = nullptr, *other_rising = nullptr, *offsets = nullptr;
    uint32_t *long_runs = nullptr, *groups = nullptr;
    uint8_t* mask = nullptr;
    int* device_kept = nullptr;
    char* scratch = nullptr;
    size_t scratch_size = 0;
    int length = 0, segments = 0, result_length = 0, kept = 0;
    bool is_counted = false, has_values = false;
    float total = 0;

    void load(const Input& input) {
        length = input.keys.size();
        upload(floats, input.floats);
        upload(keys, input.keys);
        reallocate(result, length);
        reallocate(device_total, 1);
        reallocate(device_kept, 1);
    }

    void load(const Columns& columns) {
        segments = columns.offsets.size() - 1;
        upload(runs, columns.runs);
        upload(long_runs, columns.long_runs);
        upload(groups, columns.groups);
        upload(rising, columns.rising);
        upload(other_rising, columns.other_rising);
        upload(offsets, columns.offsets);
        upload(mask, columns.mask);
        reallocate(result, 2 * size_t(length));
        reallocate(values, length);
    }

    // With null `memory`, CUB only says how much it needs.
    cudaError_t enqueue(const std::string& name, void* memory, size_t& size) {
        using namespace cub;
        const cuda::std::plus<uint32_t> plus;
        if (name == "sum") return DeviceReduce::Sum(memory, size, floats, device_total, length);
        if (name == "scan") return DeviceScan::InclusiveSum(memory, size, keys, result, length);
        if (name == "sort") return DeviceRadixSort::SortKeys(memory, size, keys, result, length);
        if (name == "filter")
            return DeviceSelect::If(memory, size, keys, result, device_kept, length, UpperHalf());
        if (name == "reduce_by_key")
            return DeviceReduce::ReduceByKey(memory, size, runs, result, keys, values, device_kept, plus, length);
        if (name == "reduce_long_runs")
            return DeviceReduce::ReduceByKey(memory, size, long_runs, result, keys, values, device_kept, plus, length);
        if (name == "argmax") return DeviceReduce::ArgMax(memory, size, keys, values, result, length);
        if (name == "histogram")
            return DeviceHistogram::HistogramEven(memory, size, groups, result, 257, 0, 256, length);
        if (name == "partition")
            return DevicePartition::If(memory, size, keys, result, device_kept, length, UpperHalf());
        if (name == "scan_by_key")
            return DeviceScan::InclusiveSumByKey(memory, size, runs, keys, result, length);
        if (name == "run_lengths")
            return DeviceRunLengthEncode::Encode(memory, size, runs, result, values, device_kept, length);
        if (name == "segment_sums")
            return DeviceSegmentedReduce::Sum(memory, size, keys, result, segments, offsets, offsets + 1);
        if (name == "sort_segments")
            return DeviceSegmentedSort::StableSortKeys(memory, size, keys, result, length, segments, offsets, offsets + 1);
        if (name == "sort_pairs")
            return DeviceRadixSort::SortPairs(memory, size, keys, result, rising, values, length);
        if (name == "sort_by")
            return DeviceMergeSort::StableSortKeysCopy(memory, size, keys, result, length, cuda::std::greater<uint32_t>());
        if (name == "merge")
            return DeviceMerge::MergeKeys(memory, size, rising, length, other_rising, length, result);
        if (name == "filter_by_mask")
            return DeviceSelect::Flagged(memory, size, keys, mask, result, device_kept, length);
        if (name == "unique") return DeviceSelect::Unique(memory, size, rising, result, device_kept, length);
        if (name == "adjacent_difference")
            return DeviceAdjacentDifference::SubtractLeftCopy(memory, size, keys, result, length);
        throw std::runtime_error("no such operation");
    }

    void prepare(const std::string& name) {
        size_t size = 0;
        check(enqueue(name, nullptr, size));
        if (size >= scratch_size) reallocate(scratch, scratch_size = size + 1);
        const bool has_runs = name == "reduce_by_key" || name == "reduce_long_runs" || name == "run_lengths";
        is_counted = has_runs || name == "filter" || name == "filter_by_mask" || name == "unique";
        has_values = has_runs || name == "sort_pairs";
        result_length = name == "merge" ? 2 * length : name == "segment_sums" ? segments : length;
        if (name == "argmax") result_length = 1;
        if (name == "histogram") result_length = 256;
        kept = result_length;
        check(cudaDeviceSynchronize());
    }

    void run(const std::string& name) {
        size_t size = scratch_size;
        check(enqueue(name, scratch, size));
        if (name == "sum") {
            copy(&total, device_total, 1);
        } else if (name == "argmax") {
            uint32_t position;
            copy(&position, result, 1);
        } else if (name == "partition") {
            copy(&kept, device_kept, 1);
        } else if (is_counted) {
            copy(&result_length, device_kept, 1);
        } else {
            check(cudaDeviceSynchronize());
        }
    }

    Keys output() {
        Keys host((1 + has_values) * size_t(result_length));
        copy(host.data(), result, result_length);
        if (has_values) copy(host.data() + result_length, values, result_length);
        // A partition leaves the rest in reverse.
        if (!is_counted) std::reverse(host.begin() + kept, host.begin() + result_length);
        return host;
    }
};

int main() {
    Cub peer;
    serve(peer);
}
