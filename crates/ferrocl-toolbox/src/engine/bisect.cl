// Binary searches. One through global memory is a long chain of loads. So on NVIDIA a warp may share
// it, and test 32 places in each step, which pays where a group waits for a single search.

#if NVIDIA
#define SEARCHERS 32
#define count_votes(vote) (int)popcount(ballot(vote))
#else
#define SEARCHERS 1
#define count_votes(vote) (vote)
#endif

// Moves `low` and `high` to the first place between them where `is_before`, an expression of `probe`,
// is false. `searchers` is 1 or SEARCHERS. Whatever `is_before` gives, the probes stay in the range.
#define BISECT(type, searchers, low, high, is_before)                      \
    while (low < high) {                                                   \
        if (searchers == 1) {                                              \
            const type probe = low + ((high - low) >> 1);                  \
            if (is_before) low = probe + 1;                                \
            else high = probe;                                             \
        } else {                                                           \
            const type stride = (high - low) / (SEARCHERS + 1) + 1;        \
            const type probe = low + (item() % SEARCHERS + 1) * stride - 1; \
            low += count_votes(probe < high && (is_before)) * stride;      \
            high = min(high, low + stride - 1);                            \
        }                                                                  \
    }
