#if GROUP > 1
    local total_t* const shared = (local total_t*)memory;
    const uint id = get_local_id(0), height_bits = 31 - clz((uint)height);
    const uint lanes = GROUP >> height_bits, lane_bits = 31 - clz(lanes);
    const uint lane = ALONG ? id & (lanes - 1) : id >> height_bits;
    const index_t row = top + (ALONG ? id >> lane_bits : id & ((uint)height - 1));

    total_t totals[BATCH];
    #pragma unroll
    for (uint k = 0; k < BATCH; k++) totals[k] = identity();
    if (row < (index_t)rows) {
        index_t column = start + lane;
        for (; column + (BATCH - 1) * lanes < end; column += BATCH * lanes) {
            #pragma unroll
            for (uint k = 0; k < BATCH; k++)
                totals[k] = combine(totals[k], element(row, column + k * lanes));
        }
        #pragma unroll 1
        for (; column < end; column += lanes) totals[0] = combine(totals[0], element(row, column));
    }
    total_t total = totals[0];
    #pragma unroll
    for (uint k = 1; k < BATCH; k++) total = combine(total, totals[k]);

    shared[id] = total;
    for (uint distance = lanes / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < distance)
            shared[id] = combine(shared[id], shared[id + (ALONG ? distance : distance << height_bits)]);
    }
    if (lane == 0 && row < (index_t)rows) finish(row, part, shared[id]);

#elif ALONG
    for (index_t row = top; row < min(top + height, rows); row++) {
        total_t totals[BATCH];
        for (uint k = 0; k < BATCH; k++) totals[k] = identity();
        index_t column = start;
        for (; column + BATCH <= end; column += BATCH) {
            // Unrolled first, it would not become vectors.
            #pragma unroll 1
            for (index_t k = 0; k < BATCH; k++)
                totals[k] = combine(totals[k], element(row, column + k));
        }
        for (index_t k = 0; k < end - column; k++)
            totals[k] = combine(totals[k], element(row, column + k));
        for (uint distance = BATCH / 2; distance > 0; distance /= 2)
            for (uint k = 0; k < distance; k++) totals[k] = combine(totals[k], totals[k + distance]);
        finish(row, part, totals[0]);
    }

#else
    total_t totals[STRIP];
    const index_t count = min(height, rows - top);
    for (index_t k = 0; k < count; k++) totals[k] = identity();
    for (index_t column = start; column < end; column++)
        for (index_t k = 0; k < count; k++) totals[k] = combine(totals[k], element(top + k, column));
    for (index_t k = 0; k < count; k++) finish(top + k, part, totals[k]);
#endif
