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

// The input is bin numbers, and each group takes `run` of them. With COUNTS_LOCALLY, `partial` holds
// `bins` counters.
KERNEL histogram(PARAMS, uint run, ulong bins, local uint* partial, global ulong* counts) {
    const ulong start = get_group_id(0) * (ulong)run;
    const int count = count_before(len, start, run);
#if COUNTS_LOCALLY
    for (int bin = item(); bin < bins; bin += GROUP) partial[bin] = 0;
    group_barrier();
    FOR_EACH_VALUE(start, count, if (value < bins) count_locally(partial + (uint)value));
    group_barrier();
    for (int bin = item(); bin < bins; bin += GROUP)
        if (partial[bin]) add_to_count(counts + bin, partial[bin]);
#else
    FOR_EACH_VALUE(start, count, if (value < bins) add_to_count(counts + value, 1));
#endif
}
