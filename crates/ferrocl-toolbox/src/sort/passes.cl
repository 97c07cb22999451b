// One pass of a stable radix sort, on the byte of the rank at `shift`. Each group takes `run`
// elements. `count_digits` fills a table that tells `distribute` where each group's elements of each
// digit go. With SCANNED it is [digit][group], and the host scans it in between. Otherwise the groups
// are few: it is [group][digit], and each group adds it up for itself.
//
// A user's rank might differ between the two kernels, so every write is checked against the length.

#if SCANNED
#define ENTRY(group, digit) table[(digit) * (ulong)get_num_groups(0) + (group)]
#else
#define ENTRY(group, digit) table[(group) * DIGITS + (digit)]
#endif

KERNEL count_digits(PARAMS, uint run, uint shift, global index_t* table) {
    local uint counts[DIGITS];
    const ulong start = get_group_id(0) * (ulong)run;
    const int count = count_before(len, start, run);
    for (int digit = item(); digit < DIGITS; digit += GROUP) counts[digit] = 0;
    group_barrier();
#if GROUP == 1
    // Apart from the counting, the digits are worked out in vectors.
    for (int first = 0; first < count; first += BATCH) {
        const int size = min(count - first, BATCH);
        uint digits[BATCH];
        for (int k = 0; k < size; k++) digits[k] = DIGIT(load(start + first + k));
        for (int k = 0; k < size; k++) counts[digits[k]]++;
    }
#else
    FOR_EACH_VALUE(start, count, count_locally(counts + DIGIT(value)));
#endif
    group_barrier();
    for (int digit = item(); digit < DIGITS; digit += GROUP)
        ENTRY(get_group_id(0), digit) = counts[digit];
}

// Where this group's first element of each of this work-item's digits goes.
INLINE void find_starts(PARAMS, global const index_t* restrict table, index_t* next,
                        local uint* scratch) {
    const uint group = get_group_id(0), first_digit = item() * DIGITS_EACH;
#if SCANNED
    for (int d = 0; d < DIGITS_EACH; d++) next[d] = ENTRY(group, first_digit + d);
#else
    uint mine = 0, total;
    for (int d = 0; d < DIGITS_EACH; d++) {
        next[d] = mine;
        const uint groups = get_num_groups(0);
        for (uint first = 0; first < groups; first += 16) {
            UNROLL for (uint k = 0; k < 16; k++) {
                const uint counted = ENTRY(min(first + k, groups - 1), first_digit + d);
                mine += first + k < groups ? counted : 0;
                next[d] += first + k < group ? counted : 0;
            }
        }
    }
    const uint before = group_scan(ARGS, mine, &total, scratch);
    for (int d = 0; d < DIGITS_EACH; d++) next[d] += before;
#endif
}

#define OUTPUTS                                                                          \
    global value_t* restrict keys_out, ulong keys_offset,                                \
    global const payload_t* restrict payload_in, ulong payload_in_offset,                \
    global payload_t* restrict payload_out, ulong payload_out_offset

#if GROUP == 1

// Elements leave in lines of LINE. Written one by one, evenly spaced digits evict one another from
// the cache.
#define LINE (ITEMS < DIGITS ? 1 : ITEMS / DIGITS)

typedef struct {
    value_t keys[LINE];
    payload_t payload[PAYLOAD ? LINE : 1];
} line_t;

#define WRITE_LINE(line, place, count)                                                     \
    if (place + (ulong)(count) <= len) {                                                   \
        const long size = (count);                                                         \
        global value_t* keys_to = keys_out + place;                                        \
        global payload_t* payload_to = payload_out + place;                                \
        for (long k = 0; k < size; k++) keys_to[k] = (line).keys[k];                       \
        for (long k = 0; PAYLOAD && k < size; k++) payload_to[k] = (line).payload[k];      \
    }

KERNEL distribute(PARAMS, uint run, uint shift, global const index_t* restrict table, OUTPUTS) {
    local line_t lines[DIGITS];
    local uint filled[DIGITS];
    const ulong start = get_group_id(0) * (ulong)run;
    const int count = count_before(len, start, run);
    keys_out += keys_offset;
    payload_out += payload_out_offset;
    index_t next[DIGITS];
    find_starts(ARGS, table, next, filled);
    for (int digit = 0; digit < DIGITS; digit++) filled[digit] = 0;
    for (int i = 0; i < count; i++) {
        const value_t element = load(start + i);
        const uint digit = DIGIT(element), slot = filled[digit];
        lines[digit].keys[slot] = element;
        if (PAYLOAD) lines[digit].payload[slot] = payload_in[payload_in_offset + start + i];
        filled[digit] = slot + 1;
        if (slot == LINE - 1) {
            WRITE_LINE(lines[digit], next[digit], LINE);
            next[digit] += LINE;
            filled[digit] = 0;
        }
    }
    for (int digit = 0; digit < DIGITS; digit++)
        WRITE_LINE(lines[digit], next[digit], filled[digit]);
}

#else

// Sorts each tile in local memory first, so that elements leave in runs of consecutive addresses.
KERNEL distribute(PARAMS, uint run, uint shift, global const index_t* restrict table, OUTPUTS) {
    local counters_t counters;
    local value_t sorted[TILE];
    local payload_t sorted_payload[PAYLOAD ? TILE : 1];
    local index_t displacement[DIGITS];
    index_t next[DIGITS_EACH];
    find_starts(ARGS, table, next, counters.scratch);

    const ulong run_start = get_group_id(0) * (ulong)run;
    const int run_count = count_before(len, run_start, run);
    for (int done = 0; done < run_count; done += TILE) {
        const ulong start = run_start + done, first = start + IN_ROW(0);
        const int count = min(run_count - done, TILE), left = count - IN_ROW(0);
        const value_t padding = load(start);
        value_t elements[ITEMS];
        uint places[ITEMS];
        UNROLL for (int k = 0; k < ITEMS; k++)
            elements[k] = k * WARP < left ? load(first + k * WARP) : padding;
        find_places(ARGS, elements, count, shift, places, &counters);

        for (int d = 0; d < DIGITS_EACH; d++) {
            const int digit = item() * DIGITS_EACH + d;
            displacement[digit] = next[d] - counters.counts[digit];
            next[d] = displacement[digit] + (digit + 1 < DIGITS ? counters.counts[digit + 1] : TILE);
        }
        UNROLL for (int k = 0; k < ITEMS; k++) {
            const uint place = min(places[k], TILE - 1u);
            sorted[place] = elements[k];
            if (PAYLOAD && k * WARP < left)
                sorted_payload[place] = (payload_in + payload_in_offset + first)[k * WARP];
        }
        group_barrier();

        UNROLL for (int k = 0; k < ITEMS; k++) {
            const int place = k * GROUP + item();
            const value_t element = sorted[place];
            const index_t index = displacement[DIGIT(element)] + place;
            if (place < count && index < (index_t)len) {
                keys_out[keys_offset + index] = element;
                if (PAYLOAD) payload_out[payload_out_offset + index] = sorted_payload[place];
            }
        }
    }
}

#endif
