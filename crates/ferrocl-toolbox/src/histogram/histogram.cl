// Few devices have 64-bit atomics, so whoever wraps the low word carries into the high one.
INLINE void add_to_count(global ulong* count, uint amount) {
#ifdef __ENDIAN_LITTLE__
    const int low = 0;
#else
    const int low = 1;
#endif
    global uint* words = (global uint*)count;
    if (atomic_add(words + low, amount) > ~amount) atomic_inc(words + 1 - low);
}

// With more bins than local counters, the first bin to ask for a counter owns it and the others
// count in global memory. Frequent bins tend to ask first, which keeps them from contending there.
INLINE void count_shared(ulong bin, uint slots, local uint* partial, global ulong* counts) {
    const uint slot = (uint)bin & (slots - 1), claim = (bin >> (31 - clz(slots))) + 1;
    const uint owner = atomic_cmpxchg(partial + slots + slot, 0, claim);
    if (owner == 0 || owner == claim) count_locally(partial + slot);
    else add_to_count(counts + bin, 1);
}

// The input is bin numbers, and each group takes `run` of them. `partial` has `slots` counters: one
// for each bin, or with SHARED a power of two, followed by as many owners.
KERNEL histogram(PARAMS, uint run, ulong bins, uint slots, local uint* partial,
                 global ulong* counts) {
    const ulong start = get_group_id(0) * (ulong)run;
    const int count = count_before(len, start, run);
    for (int word = item(); word < (SHARED ? 2 * slots : slots); word += GROUP) partial[word] = 0;
    group_barrier();
#if SHARED
    FOR_EACH_VALUE(start, count, if (value < bins) count_shared(value, slots, partial, counts));
#else
    FOR_EACH_VALUE(start, count, if (value < bins) count_locally(partial + (uint)value));
#endif
    group_barrier();
    for (int slot = item(); slot < slots; slot += GROUP) {
        const ulong bin = SHARED ? (ulong)(partial[slots + slot] - 1) * slots + slot : slot;
        if (partial[slot]) add_to_count(counts + bin, partial[slot]);
    }
}
