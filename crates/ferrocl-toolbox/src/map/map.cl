KERNEL map(PARAMS, global value_t* out, ulong out_offset) {
    const ulong start = get_group_id(0) * (ulong)TILE;
    const int count = count_before(len, start, TILE);
    out += out_offset + start;
#if QUADS
    // Narrow elements fill the memory bus only if they move four at a time. The host has seen that
    // every buffer is aligned for it.
    if (GROUP > 1 && count == TILE) {
        QUAD(value_t) batch[ITEMS / 4];
        UNROLL for (int k = 0; k < ITEMS / 4; k++)
            batch[k] = load_quad(start / 4 + item() + k * GROUP);
        UNROLL for (int k = 0; k < ITEMS / 4; k++)
            ((global QUAD(value_t)*)out)[item() + k * GROUP] = batch[k];
        return;
    }
#endif
    FOR_EACH_VALUE(start, count, out[i] = value);
}
