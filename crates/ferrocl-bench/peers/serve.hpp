// What the C++ peers share: input, checks, and the protocol of src/process.rs.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

using Keys = std::vector<uint32_t>;
using Floats = std::vector<float>;

const uint64_t STEP = 0x9e3779b97f4a7c15;

inline uint64_t mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

// The input of the suite `algorithms`, as src/suites/algorithms/columns.rs makes it.
struct Columns {
    Keys runs, long_runs, rising, other_rising, groups, offsets{0};
    std::vector<uint8_t> mask;

    explicit Columns(const Keys& keys) {
        uint32_t run = 0, low = 0, other_low = 0;
        for (uint32_t key : keys) {
            if ((key >> 8) % 1000 == 0) offsets.push_back(runs.size());
            runs.push_back(run += key % 16 == 0);
            long_runs.push_back(run / 64);
            rising.push_back(low += key & 7);
            other_rising.push_back(other_low += key >> 3 & 7);
            groups.push_back(key >> 24);
            mask.push_back(key & 1);
        }
        offsets.push_back(keys.size());
    }
};

// It fits a double, and depends on the order.
inline uint64_t digest(const Keys& words) {
    uint64_t total = 0;
    for (size_t i = 0; i < words.size(); i++) total += mix(words[i] + i * STEP);
    return total >> 12;
}

inline bool is_basic(const std::string& operation) {
    return operation == "sum" || operation == "scan" || operation == "filter" || operation == "sort";
}

struct Input {
    Keys keys;
    Floats floats;

    explicit Input(size_t length = 0) : keys(length), floats(length) {
        for (size_t i = 0; i < length; i++) {
            keys[i] = mix((i + 1) * STEP) >> 32;
            floats[i] = (keys[i] >> 8) * 0x1p-24f;
        }
    }

    bool sums_to(float total) const {
        double exact = std::accumulate(floats.begin(), floats.end(), 0.0);
        return std::abs(total - exact) <= 0.01 * exact;
    }

    bool gives(const std::string& operation, const Keys& output) const {
        auto next = output.begin();
        auto is_next = [&](uint32_t value) { return next != output.end() && *next++ == value; };
        auto all_keys = [&](auto holds) {
            return std::all_of(keys.begin(), keys.end(), holds) && next == output.end();
        };
        if (operation == "scan") {
            uint32_t total = 0;
            return all_keys([&](uint32_t key) { return is_next(total += key); });
        }
        if (operation == "filter") {
            return all_keys([&](uint32_t key) { return key < 0x80000000u || is_next(key); });
        }
        auto fingerprint = [](const Keys& all) {
            auto add = [](uint64_t total, uint32_t key) { return total + mix(key); };
            return std::accumulate(all.begin(), all.end(), uint64_t(0), add);
        };
        return std::is_sorted(output.begin(), output.end()) && fingerprint(output) == fingerprint(keys);
    }
};

// A Peer has load(input), load(columns), prepare(operation), run(operation), total and output().
template <class Peer>
void serve(Peer& peer) {
    Input input;
    std::string operation;
    size_t length, runs, columns_length = 0;
    while (std::cin >> operation >> length >> runs) {
        try {
            if (input.keys.size() != length) {
                input = Input(length);
                peer.load(input);
            }
            if (!is_basic(operation) && columns_length != length) {
                peer.load(Columns(input.keys));
                columns_length = length;
            }
            for (size_t run = 0; run < std::max<size_t>(runs, 1); run++) {
                peer.prepare(operation);
                auto start = std::chrono::steady_clock::now();
                peer.run(operation);
                std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
                if (runs > 0) std::cout << time.count() << ' ';
            }
            if (runs == 0 && !is_basic(operation)) {
                std::cout << digest(peer.output());
            } else if (runs == 0) {
                bool right = operation == "sum" ? input.sums_to(peer.total)
                                                : input.gives(operation, peer.output());
                if (!right) throw std::runtime_error("wrong result");
            }
        } catch (const std::exception& error) {
            std::string message = error.what();
            std::replace(message.begin(), message.end(), '\n', ' ');
            std::cout << "error " << message;
        }
        std::cout << std::endl;
    }
}
