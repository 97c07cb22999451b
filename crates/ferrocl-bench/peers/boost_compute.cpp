// Boost.Compute as a peer. Arguments: the platform's name, and the device's index in it.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

#include "serve.hpp"

namespace compute = boost::compute;

struct BoostCompute {
    compute::context context;
    compute::command_queue queue;
    compute::vector<float> floats;
    compute::vector<uint32_t> keys, result;
    size_t result_length = 0;
    float total = 0;

    explicit BoostCompute(const compute::device& device)
        : context(device), queue(context, device), floats(context), keys(context), result(context) {}

    void load(const Input& input) {
        floats = compute::vector<float>(input.floats.begin(), input.floats.end(), queue);
        keys = compute::vector<uint32_t>(input.keys.begin(), input.keys.end(), queue);
        result = compute::vector<uint32_t>(keys.size(), context);
    }

    void prepare(const std::string& operation) {
        if (operation == "sort") compute::copy(keys.begin(), keys.end(), result.begin(), queue);
        result_length = keys.size();
        queue.finish();
    }

    void run(const std::string& operation) {
        if (operation == "sum") {
            compute::reduce(floats.begin(), floats.end(), &total, queue);
        } else if (operation == "scan") {
            compute::inclusive_scan(keys.begin(), keys.end(), result.begin(), queue);
        } else if (operation == "filter") {
            auto end = compute::copy_if(
                keys.begin(), keys.end(), result.begin(), compute::lambda::_1 >= 0x80000000u, queue);
            result_length = end - result.begin();
        } else {
            compute::sort(result.begin(), result.end(), queue);
        }
        queue.finish();
    }

    Keys output() {
        Keys host(result_length);
        compute::copy_n(result.begin(), result_length, host.begin(), queue);
        return host;
    }
};

int main(int count, char** arguments) {
    for (const auto& platform : compute::system::platforms()) {
        if (count == 3 && platform.name() == arguments[1]) {
            BoostCompute peer(platform.devices().at(std::stoul(arguments[2])));
            serve(peer);
            return 0;
        }
    }
    return 2;
}
