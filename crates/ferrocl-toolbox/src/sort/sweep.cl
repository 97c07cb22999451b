// Where each tile's elements go in a pass of a radix sort, if groups can look back. The keys are then
// read once before all passes, and not again in each.
//
// `table` starts zeroed. It has a row for the tickets, a row for each of the PASSES with the count of each
// digit, and a row for each tile, in which that publishes first how many it has of each digit and
// then where they end. The top two bits tell which. Their meaning moves on from pass to pass, so no
// row needs clearing.

#define TOTALS(pass) (table + (1 + (pass)) * DIGITS)
#define PUBLISHED(tile) ((volatile global uint*)TOTALS(PASSES + (tile)))[item()]
#define NUMBER_BITS 30
#define COUNTED ((shift / 4 + 1) % 4)
#define PLACED ((shift / 4 + 2) % 4)
#define LOOK_AT_ONCE 4

KERNEL count_all_digits(PARAMS, uint run, global uint* table) {
    local uint counts[PASSES * DIGITS];
    const ulong start = get_group_id(0) * (ulong)run;
    const int count = count_before(len, start, run);
    for (int k = item(); k < PASSES * DIGITS; k += GROUP) counts[k] = 0;
    group_barrier();
    FOR_EACH_VALUE(start, count, {
        UNROLL for (int shift = 0; shift < 8 * PASSES; shift += 8)
            count_locally(counts + shift / 8 * DIGITS + DIGIT(value));
    });
    group_barrier();
    for (int k = item(); k < PASSES * DIGITS; k += GROUP)
        if (counts[k]) atomic_add(TOTALS(0) + k, counts[k]);
}

// In these two, each work-item stands for one digit, of which its tile has `count`.
INLINE void publish_count(global uint* table, uint shift, uint tile, uint count) {
    PUBLISHED(tile) = COUNTED << NUMBER_BITS | count;
}

// Where the first of them goes.
INLINE uint find_start(PARAMS, global uint* table, uint shift, uint tile, uint count,
                       local uint* scratch) {
    uint start = 0, total;
    if (tile == 0) start = group_scan(ARGS, TOTALS(shift / 8)[item()], &total, scratch);
    for (int earlier = tile - 1; earlier >= 0;) {
        uint entries[LOOK_AT_ONCE];
        UNROLL for (int k = 0; k < LOOK_AT_ONCE; k++) entries[k] = PUBLISHED(max(earlier - k, 0));
        UNROLL for (int k = 0; k < LOOK_AT_ONCE; k++) {
            const uint state = entries[k] >> NUMBER_BITS;
            // The first tile's count lacks the lower digits.
            if (state != PLACED && (state != COUNTED || earlier == 0)) break;
            start += entries[k] - (state << NUMBER_BITS);
            earlier = state == PLACED ? -1 : earlier - 1;
            if (earlier < 0) break;
        }
    }
    PUBLISHED(tile) = PLACED << NUMBER_BITS | (start + count) % (1u << NUMBER_BITS);
    return start;
}
