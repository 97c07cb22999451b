// Writes, in order, the values whose bit in `masks` differs from `flip`'s, until `out` is full.
// `run`, `masks` and `counts` are as mark.cl leaves them.

INLINE uint read_mask(global const uint* masks, ulong start, int first, int count, uint flip) {
    return (masks[(start + first) / 32] ^ flip) & ~0u >> (32 - min(count - first, 32));
}

INLINE ulong append(PARAMS, ulong start, uint mask, global value_t* out, ulong next, ulong end) {
    for (; mask && next < end; mask &= mask - 1)
        out[next++] = load(start + (31 - clz(mask & -mask)));
    return next;
}

KERNEL take(PARAMS, uint run, global const uint* masks, global const ulong* counts, uint flip,
            global value_t* out, ulong out_offset, ulong out_len) {
    local ulong scratch[GROUP_SCRATCH];
#if GROUP > 1
    local uint words[GROUP], taken_before[GROUP];
#endif
    const ulong run_start = get_group_id(0) * (ulong)run;
    const int run_count = count_before(len, run_start, run);
    out += out_offset;

    ulong mine = 0, next;
    for (uint group = item(); group < get_group_id(0); group += GROUP) mine += counts[group];
    group_scan(ARGS, mine, &next, scratch);
    if (flip) next = run_start - next;

    for (int done = 0; done < run_count; done += TILE) {
        const ulong start = run_start + done;
        const int count = min(run_count - done, TILE);
#if GROUP == 1
        for (int first = 0; first < count; first += 32) {
            const uint mask = read_mask(masks, start, first, count, flip);
            next = append(ARGS, start + first, mask, out, next, out_len);
        }
#else
        const int first = 32 * item();
        const uint mask = first < count ? read_mask(masks, start, first, count, flip) : 0;
        ulong total;
        group_barrier();
        const uint before = group_scan(ARGS, popcount(mask), &total, scratch);
        words[item()] = mask;
        taken_before[item()] = before;
        group_barrier();
        // Where few are taken, most of the tile need not be read.
        if (total * 16 < count) {
            append(ARGS, start + first, mask, out, next + before, out_len);
        } else {
            global value_t* to = out + next;
            const uint room = next < out_len ? count_before(out_len, next, TILE) : 0;
            FOR_EACH_VALUE(start, count, {
                const uint word = words[(uint)i / 32];
                const uint bit = 1u << (uint)i % 32;
                const uint place = taken_before[(uint)i / 32] + popcount(word & (bit - 1));
                if (word & bit && place < room) to[place] = value;
            });
        }
        next += total;
#endif
    }
}
