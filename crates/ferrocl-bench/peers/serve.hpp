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

inline uint64_t mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

struct Input {
    Keys keys;
    Floats floats;

    explicit Input(size_t length = 0) : keys(length), floats(length) {
        for (size_t i = 0; i < length; i++) {
            keys[i] = mix((i + 1) * 0x9e3779b97f4a7c15) >> 32;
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

// A Peer has load(input), prepare(operation), run(operation), total and output().
template <class Peer>
void serve(Peer& peer) {
    Input input;
    std::string operation;
    size_t length, runs;
    while (std::cin >> operation >> length >> runs) {
        try {
            if (input.keys.size() != length) {
                input = Input(length);
                peer.load(input);
            }
            for (size_t run = 0; run < std::max<size_t>(runs, 1); run++) {
                peer.prepare(operation);
                auto start = std::chrono::steady_clock::now();
                peer.run(operation);
                std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
                if (runs > 0) std::cout << time.count() << ' ';
            }
            if (runs == 0) {
                bool right = operation == "sum" ? input.sums_to(peer.total)
                                                : input.gives(operation, peer.output());
                if (!right) throw std::runtime_error("wrong result");
            }
        } catch (const std::exception& error) {
            std::cout << "error " << error.what();
        }
        std::cout << std::endl;
    }
}
