// With more bins than local counters, the first bin to ask for a counter owns it and the others
// count in global memory. Frequent bins tend to ask first, which keeps them from contending there.
INLINE void count_shared(ulong bin, uint slots, local uint* partial, global ulong* counts) {
    const uint slot = (uint)bin & (slots - 1), claim = (bin >> (31 - clz(slots))) + 1;
    const uint owner = atomic_cmpxchg(partial + slots + slot, 0, claim);
    if (owner == 0 || owner == claim) count_locally(partial + slot);
    else add_to_count(counts + bin, 1);
}

#if EVEN
// The last bin whose edge is not above the value, or `bins` if the value lies outside all of them.
// The guess is seldom off by more than one, and bisection finds the bin whatever it is.
INLINE ulong find_bin(PARAMS, value_t value, uint bins, global const long* restrict edges) {
    const long place = ordinal(value);
    uint low = min(guess_bin(value), bins - 1), high = low + 1;
    const long low_edge = edges[low], high_edge = edges[high];
    if (place >= low_edge && place < high_edge) return low;
    if (place < edges[0] || place >= edges[bins]) return bins;
    if (place < low_edge) {
        high = low;
        low = place >= edges[high - 1] ? high - 1 : 0;
    } else {
        low = high;
        high = place < edges[low + 1] ? low + 1 : bins;
    }
    while (high - low > 1) {
        const uint middle = low + (high - low) / 2;
        if (place < edges[middle]) high = middle;
        else low = middle;
    }
    return low;
}
#define BIN(value) find_bin(ARGS, value, bins, edges)
#else
#define BIN(value) value
#endif

// The input is bin numbers, or with EVEN floats, and each group takes `run` of them. `partial` has
// `slots` counters: one for each bin, or with SHARED a power of two, followed by as many owners.
KERNEL histogram(PARAMS, uint run, ulong bins, global const long* restrict edges, uint slots,
                 local uint* partial, global ulong* counts) {
    const ulong start = get_group_id(0) * (ulong)run;
    const int count = count_before(len, start, run);
    for (int word = item(); word < (SHARED ? 2 * slots : slots); word += GROUP) partial[word] = 0;
    group_barrier();
    FOR_EACH_VALUE(start, count, {
        const ulong bin = BIN(value);
        if (SHARED && bin < bins) count_shared(bin, slots, partial, counts);
        if (!SHARED && bin < bins) count_locally(partial + (uint)bin);
    });
    group_barrier();
    for (int slot = item(); slot < slots; slot += GROUP) {
        const ulong bin = SHARED ? (ulong)(partial[slots + slot] - 1) * slots + slot : slot;
        if (partial[slot]) add_to_count(counts + bin, partial[slot]);
    }
}
