// Leaves a bit in `masks` for each element, set where `keep(index, value, previous)` holds. Each
// group takes `run` elements, a multiple of 32, and leaves the number of its set bits in `counts`.

// A gap after each word's flags, so that neighbouring work-items read from different memory banks.
#define SPREAD(i) ((i) + (i) / 32 * 4)

// A `keep` that an earlier file defines may have parameters and variables of its own.
#ifndef KEEP_PARAMS
#define KEEP_PARAMS
#define KEEP_STATE
#endif

KERNEL mark(PARAMS, uint run, global uint* masks, global ulong* counts KEEP_PARAMS) {
    KEEP_STATE
    local ulong scratch[GROUP_SCRATCH];
#if GROUP > 1
    local uchar flags[SPREAD(TILE)];
#endif
    const ulong run_start = get_group_id(0) * (ulong)run;
    const int run_count = count_before(len, run_start, run);
    uint marked = 0;
    for (int done = 0; done < run_count; done += TILE) {
        const ulong start = run_start + done;
        const int count = min(run_count - done, TILE);
#if GROUP > 1
#define FLAG(i) (flags[SPREAD((uint)(i))] & 1)
        FOR_EACH_VALUE(start, count, {
            flags[SPREAD((uint)i)] = keep(start + i, value, load(start + i - (start + i != 0)));
        });
        group_barrier();
#else
#define FLAG(i) keep(start + (i), load(start + (i)), load(start + (i) - (start + (i) != 0)))
#endif
        for (int first = 32 * item(); first < count; first += 32 * GROUP) {
            const int bits = min(count - first, 32);
            uint mask = 0;
            for (int bit = 0; bit < bits; bit++) mask |= (uint)FLAG(first + bit) << bit;
            masks[(start + first) / 32] = mask;
            marked += popcount(mask);
        }
        group_barrier();
    }
    ulong total;
    group_scan(ARGS, marked, &total, scratch);
    if (item() == 0) counts[get_group_id(0)] = total;
}
