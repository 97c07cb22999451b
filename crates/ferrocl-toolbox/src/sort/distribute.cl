// One pass of a stable radix sort, on the byte of the rank at `shift`. `table` comes from count.cl,
// or with SWEEPS from sweep.cl. Only the places below `out_len` are written, whatever the digits are.

#define OUTPUTS                                                                          \
    ulong out_len, global value_t* restrict keys_out, ulong keys_offset,                 \
    global const payload_t* restrict payload_in, ulong payload_in_offset,                \
    global payload_t* restrict payload_out, ulong payload_out_offset

// Without KEEPS_KEYS, it is each key's position that moves, and nothing else.
#if KEEPS_KEYS
#define PAYLOAD_AT(index) (payload_in + payload_in_offset)[index]
#else
#define PAYLOAD_AT(index) (payload_t)(index)
#endif

#if SWEEPS
#define TABLE global uint* table
#else
#define TABLE global const index_t* restrict table
#endif

#if GROUP == 1

// Elements leave in lines of LINE. Written one by one, evenly spaced digits evict one another from
// the cache.
#define LINE (ITEMS < DIGITS ? 1 : ITEMS / DIGITS)
// A line of one is written at once, so all digits can share it.
#define LINE_OF(digit) lines[LINE > 1 ? (digit) : 0]

typedef struct {
    value_t keys[LINE];
    payload_t payload[PAYLOAD ? LINE : 1];
} line_t;

#define WRITE_LINE(line, place, count)                                                     \
    if (place < out_len) {                                                                 \
        const long size = min((ulong)(count), out_len - place);                            \
        global value_t* keys_to = keys_out + place;                                        \
        global payload_t* payload_to = payload_out + place;                                \
        for (long k = 0; KEEPS_KEYS && k < size; k++) keys_to[k] = (line).keys[k];         \
        for (long k = 0; PAYLOAD && k < size; k++) payload_to[k] = (line).payload[k];      \
    }

KERNEL distribute(PARAMS, uint run, uint shift, TABLE, OUTPUTS) {
    local line_t lines[LINE > 1 ? DIGITS : 1];
    local uint filled[DIGITS];
    const ulong start = get_group_id(0) * (ulong)run;
    const int count = count_to_move(ARGS, run, table, out_len);
    keys_out += keys_offset;
    payload_out += payload_out_offset;
    index_t next[DIGITS];
    find_starts(ARGS, table, next, filled);
    for (int digit = 0; digit < DIGITS; digit++) filled[digit] = 0;
    // In loops of their own the digits are vectorised, and no count waits for the store of an element.
    for (int first = 0; first < count; first += BATCH) {
        const int batch = min(count - first, BATCH);
        uint digits[BATCH], slots[BATCH];
        for (int i = 0; i < batch; i++) digits[i] = DIGIT(load(start + first + i));
        for (int i = 0; i < batch; i++) {
            const uint digit = digits[i], slot = filled[digit];
            filled[digit] = slot == LINE - 1 ? 0 : slot + 1;
            slots[i] = slot;
        }
        for (int i = 0; i < batch; i++) {
            const uint digit = digits[i], slot = slots[i];
            LINE_OF(digit).keys[slot] = load(start + first + i);
            if (PAYLOAD) LINE_OF(digit).payload[slot] = PAYLOAD_AT(start + first + i);
            if (slot == LINE - 1) {
                WRITE_LINE(LINE_OF(digit), next[digit], LINE);
                next[digit] += LINE;
            }
        }
    }
    for (int digit = 0; digit < DIGITS; digit++)
        WRITE_LINE(LINE_OF(digit), next[digit], filled[digit]);
}

#else

// Where the elements of a digit end in the sorted tile.
#define DIGIT_END(digit) ((digit) + 1 < DIGITS ? counters.counts[(digit) + 1] : TILE)

// Sorts each tile in local memory first, so that elements leave in runs of consecutive addresses.
KERNEL distribute(PARAMS, uint run, uint shift, TABLE, OUTPUTS) {
    local counters_t counters;
    local union {
        value_t keys[TILE];
        payload_t payload[PAYLOAD ? TILE : 1];
    } sorted;
    local index_t displacement[DIGITS];
#if SWEEPS
    local uint claimed;
    prefetch_ahead(ARGS);
    const uint group = claim_tile((global ulong*)table, &claimed);
    const int run_count = count_before(len, group * (ulong)TILE, TILE);
#else
    index_t next[DIGITS_EACH];
    find_starts(ARGS, table, next, counters.scratch);
    const uint group = get_group_id(0);
    const int run_count = count_to_move(ARGS, run, table, out_len);
#endif

    for (int done = 0; done < (SWEEPS ? 1 : run_count); done += TILE) {
        const ulong start = group * (ulong)run + done, first = start + IN_ROW(0);
        const int count = min(run_count - done, TILE), left = count - IN_ROW(0);
        value_t elements[ITEMS];
        uint places[ITEMS];
        // Without a test for each, the loads of a whole tile are all in flight at once.
        if (UNROLLED && !(SWEEPS && PAYLOAD) && count == TILE) {
            UNROLL for (int k = 0; k < ITEMS; k++) elements[k] = load(first + k * WARP);
        } else {
            const value_t padding = load(start);
            UNROLL for (int k = 0; k < ITEMS; k++)
                elements[k] = k * WARP < left ? load(first + k * WARP) : padding;
        }
#if SWEEPS && PAYLOAD
        if (item() * ITEMS < count) prefetch_to_cache(&PAYLOAD_AT(start + item() * ITEMS));
#endif
        find_places(ARGS, elements, count, shift, places, &counters);

#if SWEEPS
        const uint digit_start = counters.counts[item()], digit_count = DIGIT_END(item()) - digit_start;
        publish_count(table, shift, group, digit_count);
#else
        for (int d = 0; d < DIGITS_EACH; d++) {
            const int digit = item() * DIGITS_EACH + d;
            displacement[digit] = next[d] - counters.counts[digit];
            next[d] = displacement[digit] + DIGIT_END(digit);
        }
#endif
        UNROLL for (int k = 0; k < ITEMS; k++)
            sorted.keys[places[k] = min(places[k], TILE - 1u)] = elements[k];
#if PAYLOAD
        payload_t carried[ITEMS];
        index_t indices[ITEMS];
        UNROLL for (int k = 0; k < ITEMS; k++)
            if (k * WARP < left) carried[k] = PAYLOAD_AT(first + k * WARP);
#endif
#if SWEEPS
        displacement[item()] =
            find_start(ARGS, table, shift, group, digit_count, counters.scratch) - digit_start;
#endif
        group_barrier();

        UNROLL for (int k = 0; k < ITEMS; k++) {
            const int place = k * GROUP + item();
            const value_t element = sorted.keys[place];
            const index_t index = displacement[DIGIT(element)] + place;
            if (KEEPS_KEYS && place < count && index < (index_t)out_len)
                keys_out[keys_offset + index] = element;
#if PAYLOAD
            indices[k] = place < count ? index : (index_t)out_len;
#endif
        }
#if PAYLOAD
        // The payload takes the keys' way through the same memory, which leaves room for a larger tile.
        group_barrier();
        UNROLL for (int k = 0; k < ITEMS; k++)
            if (k * WARP < left) sorted.payload[places[k]] = carried[k];
        group_barrier();
        UNROLL for (int k = 0; k < ITEMS; k++)
            if (indices[k] < (index_t)out_len)
                payload_out[payload_out_offset + indices[k]] = sorted.payload[k * GROUP + item()];
#endif
    }
}

#endif
