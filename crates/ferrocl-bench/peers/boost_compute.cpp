// Boost.Compute as a peer. Arguments: the platform's name, and the device's index in it.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm.hpp>
#include <boost/compute/algorithm/nth_element.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

#include "serve.hpp"

namespace compute = boost::compute;
using compute::lambda::_1;
using Words = compute::vector<uint32_t>;

// Boost.Compute sorts by radix if it knows the comparison, and it does not know this one.
BOOST_COMPUTE_FUNCTION(bool, is_greater, (uint32_t a, uint32_t b), { return a > b; });

struct BoostCompute {
    compute::context context;
    compute::command_queue queue;
    compute::vector<float> floats{context};
    Words keys{context}, result{context}, values{context}, spare{context}, spare_values{context};
    Words runs{context}, rising{context}, other_rising{context}, groups{context};
    size_t result_length = 0;
    bool has_values = false;
    // What an operation gives the host, in place of `result`.
    Keys answer;
    float total = 0;

    explicit BoostCompute(const compute::device& device) : context(device), queue(context, device) {}

    Words upload(const Keys& host) { return Words(host.begin(), host.end(), queue); }

    void load(const Input& input) {
        floats = compute::vector<float>(input.floats.begin(), input.floats.end(), queue);
        keys = upload(input.keys);
        result = Words(keys.size(), context);
    }

    void load(const Columns& columns) {
        runs = upload(columns.runs);
        rising = upload(columns.rising);
        other_rising = upload(columns.other_rising);
        groups = upload(columns.groups);
        result = Words(2 * keys.size(), context);
        for (Words* words : {&values, &spare, &spare_values}) *words = Words(keys.size(), context);
    }

    void copy(const Words& from, Words& to) { compute::copy(from.begin(), from.end(), to.begin(), queue); }

    void prepare(const std::string& name) {
        if (name.rfind("sort", 0) == 0) copy(keys, result);
        if (name == "sort_pairs") copy(rising, values);
        has_values = name == "reduce_by_key" || name == "sum_by_key" || name == "sort_pairs";
        answer.clear();
        queue.finish();
    }

    size_t sum_runs(const Words& by, const Words& of) {
        return compute::reduce_by_key(by.begin(), by.end(), of.begin(), result.begin(), values.begin(), queue)
                   .first - result.begin();
    }

    void run(const std::string& name) {
        const auto first = keys.begin(), last = keys.end(), out = result.begin();
        const auto a = rising.begin(), a_end = rising.end(), b = other_rising.begin(), b_end = other_rising.end();
        auto end = out + keys.size();
        if (name == "sum") compute::reduce(floats.begin(), floats.end(), &total, queue);
        else if (name == "scan") compute::inclusive_scan(first, last, out, queue);
        else if (name == "filter") end = compute::copy_if(first, last, out, _1 >= 0x80000000u, queue);
        else if (name == "sort") compute::sort(out, end, queue);
        else if (name == "sort_pairs") compute::stable_sort_by_key(out, end, values.begin(), queue);
        else if (name == "sort_by") compute::stable_sort(out, end, is_greater, queue);
        else if (name == "reduce_by_key") end = out + sum_runs(runs, keys);
        else if (name == "merge") end = compute::merge(a, a_end, b, b_end, out, queue);
        else if (name == "union") end = compute::set_union(a, a_end, b, b_end, out, queue);
        else if (name == "intersection") end = compute::set_intersection(a, a_end, b, b_end, out, queue);
        else if (name == "unique") end = compute::unique_copy(a, a_end, out, queue);
        else if (name == "reversed") compute::reverse_copy(first, last, out, queue);
        else if (name == "adjacent_difference") compute::adjacent_difference(first, last, out, queue);
        else if (name == "is_sorted") answer = {compute::is_sorted(a, a_end, queue)};
        else if (name == "find") answer = {uint32_t(compute::find_if(groups.begin(), groups.end(), _1 > 255u, queue) - groups.begin())};
        else if (name == "sum_by_key") {
            copy(groups, spare);
            copy(groups, spare_values);
            compute::sort_by_key(spare.begin(), spare.end(), spare_values.begin(), queue);
            end = out + sum_runs(spare, spare_values);
        } else if (name == "top_k") {
            copy(keys, result);
            compute::sort(out, end, compute::greater<uint32_t>(), queue);
            end = out + 10;
        } else if (name == "nth_smallest") {
            copy(keys, result);
            compute::nth_element(out, out + keys.size() / 2, end, queue);
            answer = {(out + keys.size() / 2).read(queue)};
        } else throw std::runtime_error("no such operation");
        result_length = end - out;
        queue.finish();
    }

    Keys output() {
        if (!answer.empty()) return answer;
        Keys host((1 + has_values) * result_length);
        compute::copy_n(result.begin(), result_length, host.begin(), queue);
        if (has_values) compute::copy_n(values.begin(), result_length, host.begin() + result_length, queue);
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
