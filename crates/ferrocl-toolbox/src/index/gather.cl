// The input is indices into `data`, which is not empty. Those past its end give `fallback`, and set
// `out_of_range` if that is not null.
KERNEL gather(PARAMS, global const element_t* restrict data, ulong data_offset, ulong data_len,
              element_t fallback, global element_t* restrict out, global uint* out_of_range) {
    const ulong start = get_group_id(0) * (ulong)TILE;
    const int count = count_before(len, start, TILE);
    data += data_offset;
    out += start;
    bool all_inside = true;
    FOR_EACH_VALUE(start, count, {
        const bool inside = value < data_len;
        element_t element = data[inside ? value : 0];
        if (!inside) element = fallback;
        out[i] = element;
        all_inside &= inside;
    });
    if (!all_inside && out_of_range) atomic_or(out_of_range, 1);
}
