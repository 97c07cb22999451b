// The input is indices into a target of `target_len` elements.

// Sets the bit in `seen` of each index that is inside the target.
KERNEL mark_indices(PARAMS, ulong target_len, global uint* seen) {
    const ulong start = get_group_id(0) * (ulong)TILE + item() * ITEMS;
    if (start >= len) return;
    const int count = count_before(len, start, ITEMS);

    // Neighbouring indices often share a word, which then takes one atomic operation.
    ulong word = 0;
    uint bits = 0;
    for (int first = 0; first < count; first += BATCH) {
        ulong batch[BATCH];
        UNROLL for (int k = 0; k < BATCH; k++) batch[k] = load(start + min(first + k, count - 1));
        UNROLL for (int k = 0; k < BATCH; k++) {
            if (batch[k] >= target_len) continue;
            if (bits && batch[k] / 32 != word) {
                atomic_or(seen + word, bits);
                bits = 0;
            }
            word = batch[k] / 32;
            bits |= 1u << batch[k] % 32;
        }
    }
    if (bits) atomic_or(seen + word, bits);
}

// The indices are inside the target, and none is repeated.
KERNEL scatter(PARAMS, global const element_t* restrict values, ulong values_offset,
               global element_t* restrict target, ulong target_offset) {
    const ulong start = get_group_id(0) * (ulong)TILE;
    const int count = count_before(len, start, TILE);
    values += values_offset + start;
    target += target_offset;
    FOR_EACH_VALUE(start, count, target[value] = values[i]);
}

// The indices are inside the target, and sorted stably with their values: the last of each run is written.
KERNEL scatter_last(PARAMS, global const element_t* values, ulong values_offset,
                    global element_t* target, ulong target_offset) {
    const ulong start = get_group_id(0) * (ulong)TILE;
    const int count = count_before(len, start, TILE);
    for (int i = item(); i < count; i += GROUP) {
        const ulong place = start + i, index = load(place);
        if (place + 1 == len || load(place + 1) != index)
            target[target_offset + index] = values[values_offset + place];
    }
}
