// The source's length is the number of pairs of opposite elements, among `total`. The middle one of
// an odd total is paired with itself. `out` may be `in`.
KERNEL reverse(PARAMS, ulong total, global const element_t* in, ulong in_offset,
               global element_t* out, ulong out_offset) {
    const ulong start = get_group_id(0) * (ulong)TILE;
    const int count = count_before(len, start, TILE);
    in += in_offset;
    out += out_offset;
    for (int first = item(); first < count; first += BATCH * GROUP) {
        element_t fronts[BATCH], backs[BATCH];
        UNROLL for (int k = 0; k < BATCH; k++) {
            const ulong place = start + first + (first + k * GROUP < count ? k * GROUP : 0);
            fronts[k] = in[place];
            backs[k] = in[total - 1 - place];
        }
        UNROLL for (int k = 0; k < BATCH; k++) {
            if (first + k * GROUP >= count) continue;
            out[start + first + k * GROUP] = backs[k];
            out[total - 1 - (start + first + k * GROUP)] = fronts[k];
        }
    }
}
