// Sums each group's `run` values by bin, giving `totals[group][bin]`. Each work-item has a column of
// `table` to itself, so the order of the additions is fixed, and floats round alike on every run.
KERNEL sum_bins(PARAMS, global const keys_t* restrict keys, ulong keys_offset, uint run, uint bins,
                local acc_t* table, global acc_t* totals) {
    const ulong start = get_group_id(0) * (ulong)run;
    const int count = count_before(len, start, run);
    keys += keys_offset + start;
    for (uint bin = 0; bin < bins; bin++) table[bin * GROUP + item()] = identity();

    for (int first = item(); first < count; first += BATCH * GROUP) {
        keys_t batch_keys[BATCH];
        value_t values[BATCH];
        UNROLL for (int k = 0; k < BATCH; k++) {
            const int i = min(first + k * GROUP, count - 1);
            batch_keys[k] = keys[i];
            values[k] = load(start + i);
        }
        UNROLL for (int k = 0; k < BATCH; k++) {
            const ulong bin = bin_of(batch_keys[k]);
            const uint slot = (uint)bin * GROUP + item();
            if (first + k * GROUP < count && bin < bins) table[slot] = combine(table[slot], values[k]);
        }
    }
    group_barrier();

    // Each bin starts at another column, which spreads the reads over the memory banks.
    for (uint bin = item(); bin < bins; bin += GROUP) {
        acc_t total = identity();
        for (uint k = 0; k < GROUP; k++) total = combine(total, table[bin * GROUP + (bin + k) % GROUP]);
        totals[get_group_id(0) * (ulong)bins + bin] = total;
    }
}
