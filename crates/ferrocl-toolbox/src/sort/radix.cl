// One pass of a stable radix sort, on the byte at `shift`. The input is the keys as unsigned bits,
// and each group takes `run` of them. `count_digits` fills a table [digit][group], whose exclusive
// scan tells `distribute` where each group's keys of each digit go.

#define DIGITS 256
#define DIGITS_EACH (DIGITS / GROUP)
#define KEY_BITS (8 * sizeof(value_t))

// Keys sort as unsigned numbers once `flip` is inverted, and `negative_flip` too where the top bit is
// set. The latter never holds the top bit, so applying it again undoes it.
INLINE value_t flip_negative(value_t key, value_t negative_flip) {
    return key ^ (-(key >> (KEY_BITS - 1)) & negative_flip);
}
#define ENCODE(key) (value_t)(flip_negative(key, negative_flip) ^ flip)
#define DECODE(code) flip_negative((code) ^ flip, negative_flip)
#define DIGIT(code) ((uint)((code) >> shift) & (DIGITS - 1))

KERNEL count_digits(PARAMS, uint run, uint shift, value_t flip, value_t negative_flip,
                    global index_t* table, ulong table_offset) {
    local uint counts[DIGITS];
    const ulong start = get_group_id(0) * (ulong)run;
    const int count = count_before(len, start, run);
    for (int digit = item(); digit < DIGITS; digit += GROUP) counts[digit] = 0;
    group_barrier();
    FOR_EACH_VALUE(start, count, count_locally(counts + DIGIT(ENCODE(value))));
    group_barrier();
    for (int digit = item(); digit < DIGITS; digit += GROUP)
        table[digit * (ulong)get_num_groups(0) + get_group_id(0)] = counts[digit];
}

// Counts a key in its warp's `counts`, and returns how many with its digit came before it there.
INLINE uint rank_in_warp(uint digit, local uint* counts, local uint* votes) {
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

// Sorts each tile in local memory first, so that keys leave in runs of consecutive addresses.
KERNEL distribute(PARAMS, uint run, uint shift, value_t flip, value_t negative_flip,
                  global const index_t* table, ulong table_offset,
                  global value_t* keys_out, ulong keys_offset
#if PAYLOAD
                  , global const payload_t* payload_in, ulong payload_in_offset,
                  global payload_t* payload_out, ulong payload_out_offset
#endif
) {
    local value_t sorted[TILE];
#if PAYLOAD
    local payload_t sorted_payload[TILE];
#endif
    local uint counts[WARPS * DIGITS], votes[VOTES_IN_MEMORY ? WARPS * DIGITS : 1];
    local uint scratch[GROUP_SCRATCH];
    local index_t displacement[DIGITS];

    const int warp = item() / WARP, first_digit = item() * DIGITS_EACH;
    const int first = warp * WARP * ITEMS + item() % WARP;
    local uint* warp_counts = counts + warp * DIGITS;
    local uint* warp_votes = votes + (VOTES_IN_MEMORY ? warp * DIGITS : 0);

    index_t next[DIGITS_EACH];
    for (int d = 0; d < DIGITS_EACH; d++)
        next[d] = table[(first_digit + d) * (ulong)get_num_groups(0) + get_group_id(0)];

    const ulong run_start = get_group_id(0) * (ulong)run;
    const int run_count = count_before(len, run_start, run);
    for (int done = 0; done < run_count; done += TILE) {
        const ulong start = run_start + done;
        const int count = min(run_count - done, TILE);
        const int rows = GROUP == 1 ? count : ITEMS;

        // The padding of the last tile is the greatest code, so it stays behind every key.
        value_t codes[ITEMS];
        UNROLL for (int k = 0; k < rows; k++)
            codes[k] = k * WARP < count - first ? load(start + first + k * WARP)
                                                : DECODE((value_t)-1);
        for (int digit = item() % WARP; digit < DIGITS; digit += WARP) {
            warp_counts[digit] = 0;
            if (VOTES_IN_MEMORY) warp_votes[digit] = 0;
        }
        warp_barrier();

        ushort ranks[ITEMS];
        UNROLL for (int k = 0; k < rows; k++) {
            codes[k] = ENCODE(codes[k]);
            ranks[k] = rank_in_warp(DIGIT(codes[k]), warp_counts, warp_votes);
        }
        group_barrier();

        // Counts become positions in the tile, ordered by digit and then by warp.
        uint mine = 0, total;
        for (int d = 0; d < DIGITS_EACH; d++)
            for (int w = 0; w < WARPS; w++) mine += counts[w * DIGITS + first_digit + d];
        uint position = group_scan(ARGS, mine, &total, scratch);
        for (int d = 0; d < DIGITS_EACH; d++) {
            const index_t moved_by = next[d] - position;
            for (int w = 0; w < WARPS; w++) {
                const uint counted = counts[w * DIGITS + first_digit + d];
                counts[w * DIGITS + first_digit + d] = position;
                position += counted;
            }
            displacement[first_digit + d] = moved_by;
            next[d] = moved_by + position;
        }
        group_barrier();

        UNROLL for (int k = 0; k < rows; k++) {
            const uint place = warp_counts[DIGIT(codes[k])] + ranks[k];
            sorted[place] = codes[k];
#if PAYLOAD
            if (k * WARP < count - first)
                sorted_payload[place] = payload_in[payload_in_offset + start + first + k * WARP];
#endif
        }
        group_barrier();

        UNROLL for (int k = 0; k < rows; k++) {
            const int place = k * GROUP + item();
            const value_t code = sorted[place];
            const index_t index = displacement[DIGIT(code)] + place;
            if (place < count) {
                keys_out[keys_offset + index] = DECODE(code);
#if PAYLOAD
                payload_out[payload_out_offset + index] = sorted_payload[place];
#endif
            }
        }
    }
}
