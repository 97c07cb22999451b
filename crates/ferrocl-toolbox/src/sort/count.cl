// Where each group's elements go in a pass of a radix sort. Each group takes `run` elements, and
// `count_digits` fills a table of how many have each digit. With SCANNED it is [digit][group], and the
// host scans it. Otherwise the groups are few: it is [group][digit], and each adds it up for itself.
// It has the first USED_DIGITS digits, which without SCANNED are all.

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
    for (int digit = item(); digit < USED_DIGITS; digit += GROUP)
        ENTRY(get_group_id(0), digit) = counts[digit];
}

// Where this group's first element of each of this work-item's digits goes.
INLINE void find_starts(PARAMS, global const index_t* restrict table, index_t* next,
                        local uint* scratch) {
    const uint group = get_group_id(0), first_digit = item() * DIGITS_EACH;
#if SCANNED
    for (int d = 0; d < DIGITS_EACH; d++)
        next[d] = ENTRY(group, min(first_digit + d, USED_DIGITS - 1u));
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

// How many elements this group has to move. With CLASSES only lower digits are wanted, so a group
// that has none of them to place before `out_len` is spared the work.
INLINE int count_to_move(PARAMS, uint run, global const index_t* restrict table, ulong out_len) {
    const uint group = get_group_id(0);
    bool has_work = !CLASSES;
    for (int digit = 0; digit < CLASSES; digit++)
        has_work |= ENTRY(group, digit) < min((ulong)(&ENTRY(group, digit))[1], out_len);
    return has_work ? count_before(len, group * (ulong)run, run) : 0;
}
