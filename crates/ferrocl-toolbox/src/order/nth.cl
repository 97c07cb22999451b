// Finds the `rank` of the values that a sort would put at given positions, one digit in each pass,
// from the top.
//
// `states` starts zeroed. It has the state of the result, and then one for each number of passes that
// are left. For each of the TARGETS positions a state holds the digits found so far, and how many values
// lie below those. Then come the counts of the next digit among the candidates. Targets that share
// their digits share their counts.

#define DIGITS (1 << DIGIT_BITS)
#define STATE (TARGETS * (2 + DIGITS))
#define FOUND(target) state[target]
#define BELOW(target) state[TARGETS + (target)]
#define COUNTS(target) (state + 2 * TARGETS + (target) * DIGITS)

// The bits of `known` are those that earlier passes found.
KERNEL count_candidates(PARAMS, uint run, uint passes_left, uint shift, ulong known,
                        global ulong* states, ulong states_offset) {
    local uint counts[TARGETS * DIGITS];
    global ulong* state = states + states_offset + passes_left * STATE;
    const ulong start = get_group_id(0) * (ulong)run;
    const int count = count_before(len, start, run);
    rank_t found[TARGETS];
    UNROLL for (int k = 0; k < TARGETS; k++) found[k] = FOUND(k);
    for (int k = item(); k < TARGETS * DIGITS; k += GROUP) counts[k] = 0;
    group_barrier();
    FOR_EACH_VALUE(start, count, {
        const rank_t ranked = rank(value);
        int target = -1;
        UNROLL for (int k = TARGETS - 1; k >= 0; k--)
            if ((ranked & (rank_t)known) == found[k]) target = k;
        if (target >= 0) count_locally(counts + target * DIGITS + (uint)(ranked >> shift) % DIGITS);
    });
    group_barrier();
    for (int k = item(); k < TARGETS * DIGITS; k += GROUP)
        if (counts[k]) add_to_count(COUNTS(0) + k, counts[k]);
}

// One group for each target.
KERNEL choose_digit(PARAMS, uint passes_left, uint shift, ulong16 positions, global ulong* states,
                    ulong states_offset) {
    local ulong scratch[GROUP_SCRATCH];
    global ulong* state = states + states_offset + passes_left * STATE;
    const int target = get_group_id(0);
    union {
        ulong16 all;
        ulong each[16];
    } wanted = {positions};
    const ulong position = wanted.each[target], found = FOUND(target);
    int sharer = 0;
    while (sharer < target && FOUND(sharer) != found) sharer++;

    const int first = item() * (DIGITS / GROUP), end = first + DIGITS / GROUP;
    global const ulong* counts = COUNTS(sharer);
    ulong mine = 0, total;
    for (int digit = first; digit < end; digit++) mine += counts[digit];
    ulong below = BELOW(target) + group_scan(ARGS, mine, &total, scratch);
    state -= STATE;
    for (int digit = first; digit < end; below += counts[digit++]) {
        if (below <= position && position - below < counts[digit]) {
            FOUND(target) = found | (ulong)digit << shift;
            BELOW(target) = below;
        }
    }
}
