// Scans across a team and a group, of `acc_t` under the generated `combine` and `identity`.
// Operands always keep their order, so `combine` need not commute.

#ifdef MAX_TEAMS

#define GROUP_SCRATCH MAX_TEAMS
#define WORDS ((sizeof(acc_t) + 3) / 4)

typedef union {
    acc_t value;
    uint words[WORDS];
} words_t;

INLINE acc_t shuffle_value_up(acc_t value, int distance) {
    words_t moved;
    moved.words[0] = 0;
    moved.value = value;
    UNROLL for (int word = 0; word < WORDS; word++)
        moved.words[word] = shuffle_up(moved.words[word], distance);
    return moved.value;
}

INLINE acc_t team_scan(PARAMS, acc_t value) {
    for (int distance = 1; distance < team_size(); distance *= 2) {
        const acc_t earlier = shuffle_value_up(value, distance);
        if (lane() >= distance) value = combine(earlier, value);
    }
    return value;
}

#else
#define GROUP_SCRATCH GROUP
#endif

// Combines the values of the work-items before this one; `total` gets those of all. It holds a
// barrier, and `scratch` is free again after the next one.
INLINE acc_t group_scan(PARAMS, acc_t value, acc_t* total, local acc_t* scratch) {
#if GROUP == 1
    *total = value;
    return identity();
#elif defined(MAX_TEAMS)
    const acc_t through_lane = team_scan(ARGS, value);
    const acc_t before_lane = shuffle_value_up(through_lane, 1);
    if (lane() == team_size() - 1) scratch[team()] = through_lane;
    group_barrier();
    acc_t before_team = identity(), all = identity();
    for (int other = 0; other < team_count(); other++) {
        if (other == team()) before_team = all;
        all = combine(all, scratch[other]);
    }
    *total = all;
    return lane() ? combine(before_team, before_lane) : before_team;
#else
    FERROCL_SCAN_INTO(acc_t, combine, value, item(), GROUP, scratch);
    *total = scratch[GROUP - 1];
    return item() ? scratch[item() - 1] : identity();
#endif
}
