// Scans across a sub-group and a group, of `acc_t` under the generated `combine` and `identity`.
// Operands always keep their order, so `combine` need not commute.

#ifdef MAX_SUB_GROUPS
#define GROUP_SCRATCH MAX_SUB_GROUPS
#else
#define GROUP_SCRATCH GROUP
#endif

#if NVIDIA || defined(SHUFFLE)

#define WORDS ((sizeof(acc_t) + 3) / 4)

typedef union {
    acc_t value;
    uint words[WORDS];
} words_t;

INLINE acc_t shuffle_value_up(acc_t value, int distance) {
    words_t moved;
    moved.words[0] = 0;
    moved.value = value;
    // PoCL 7 loses the words if it has to loop over shuffles.
    _Pragma("unroll") for (int word = 0; word < WORDS; word++)
        moved.words[word] = shuffle_up(moved.words[word], distance);
    return moved.value;
}

INLINE acc_t scan_sub_group(PARAMS, acc_t value) {
    for (int distance = 1; distance < sub_group_width(); distance *= 2) {
        const acc_t earlier = shuffle_value_up(value, distance);
        if (lane() >= distance) value = combine(earlier, value);
    }
    return value;
}

#endif

// Combines the values of the work-items before this one; `total` gets those of all. It holds a
// barrier, and `scratch` is free again after the next one.
INLINE acc_t group_scan(PARAMS, acc_t value, acc_t* total, local acc_t* scratch) {
#if GROUP == 1
    *total = value;
    return identity();
#elif defined(MAX_SUB_GROUPS)
#if NVIDIA || defined(SHUFFLE)
    const acc_t through_lane = scan_sub_group(ARGS, value);
    const acc_t before_lane = shuffle_value_up(through_lane, 1);
#else
    const acc_t through_lane = sub_group_scan_inclusive_add((lane_t)value);
    const acc_t before_lane = sub_group_scan_exclusive_add((lane_t)value);
#endif
    if (lane() == sub_group_width() - 1) scratch[sub_group()] = through_lane;
    group_barrier();
    acc_t before_sub_group = identity(), all = identity();
    for (int other = 0; other < sub_group_count(); other++) {
        if (other == sub_group()) before_sub_group = all;
        all = combine(all, scratch[other]);
    }
    *total = all;
    return lane() ? combine(before_sub_group, before_lane) : before_sub_group;
#else
    FERROCL_SCAN_INTO(acc_t, combine, value, item(), GROUP, scratch);
    *total = scratch[GROUP - 1];
    return item() ? scratch[item() - 1] : identity();
#endif
}
