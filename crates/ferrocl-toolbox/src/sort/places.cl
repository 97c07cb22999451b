// Sorting a tile stably by one byte of each element's `rank`, which is an unsigned number.

#define DIGITS 256
#define DIGITS_EACH (DIGITS / GROUP)
#define DIGIT(element) ((uint)(rank(element) >> shift) & (DIGITS - 1))

// A warp takes consecutive elements of the tile, in rows of one for each work-item.
#define ROWS(count) (GROUP == 1 ? (count) : ITEMS)
#define IN_ROW(row) (item() / WARP * WARP * ITEMS + item() % WARP + (row) * WARP)

typedef struct {
    uint counts[WARPS * DIGITS], votes[VOTES_IN_MEMORY ? WARPS * DIGITS : 1];
    uint scratch[GROUP_SCRATCH];
} counters_t;

// Counts a digit in its warp's `counts`, and returns how many like it came before it there.
INLINE uint count_in_warp(uint digit, local uint* counts, local uint* votes) {
    const uint peers = warp_match(digit, votes);
    const uint earlier_peers = peers & ((1u << item() % WARP) - 1);
    const uint counted = FERROCL_READ(uint, counts[digit]);
    warp_barrier();
    if (!earlier_peers) {
        counts[digit] = counted + popcount(peers);
        if (VOTES_IN_MEMORY) votes[digit] = 0;
    }
    warp_barrier();
    return counted + popcount(earlier_peers);
}

// Gives each of this work-item's elements its place in the sorted tile. Those past `count` stay
// behind all others. Afterwards the first DIGITS counts are the places where each digit starts.
// The whole group must pass a barrier between two calls.
INLINE void find_places(PARAMS, const value_t* elements, int count, uint shift, uint* places,
                        local counters_t* counters) {
    const int warp = item() / WARP, first_digit = item() * DIGITS_EACH;
    local uint* counts = counters->counts;
    local uint* warp_counts = counts + warp * DIGITS;
    local uint* warp_votes = counters->votes + (VOTES_IN_MEMORY ? warp * DIGITS : 0);
    for (int digit = item() % WARP; digit < DIGITS; digit += WARP) {
        warp_counts[digit] = 0;
        if (VOTES_IN_MEMORY) warp_votes[digit] = 0;
    }
    warp_barrier();
    UNROLL for (int k = 0; k < ROWS(count); k++) {
        const uint digit = k * WARP < count - IN_ROW(0) ? DIGIT(elements[k]) : DIGITS - 1;
        places[k] = count_in_warp(digit, warp_counts, warp_votes) * DIGITS + digit;
    }
    group_barrier();

    // Counts become places, ordered by digit and then by warp.
    uint mine = 0, total;
    for (int d = 0; d < DIGITS_EACH; d++)
        for (int w = 0; w < WARPS; w++) mine += counts[w * DIGITS + first_digit + d];
    uint place = group_scan(ARGS, mine, &total, counters->scratch);
    for (int d = 0; d < DIGITS_EACH; d++) {
        for (int w = 0; w < WARPS; w++) {
            const uint counted = counts[w * DIGITS + first_digit + d];
            counts[w * DIGITS + first_digit + d] = place;
            place += counted;
        }
    }
    group_barrier();
    UNROLL for (int k = 0; k < ROWS(count); k++)
        places[k] = warp_counts[places[k] % DIGITS] + places[k] / DIGITS;
}
