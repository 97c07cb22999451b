// Each group has a tile of `height` rows and `width` columns, and `across` tiles cover a row.
KERNEL tensor_map(PARAMS, ulong rows, ulong columns, ulong width, ulong height, ulong across LAST_PARAMS) {
    start_kernel();
    const index_t tile = get_group_id(0);
    const index_t band = rows == 1 ? 0 : tile / (index_t)across;
    const index_t top = band * (index_t)height;
    const index_t left = (tile - band * (index_t)across) * (index_t)width;
#if GROUP == 1
    const index_t bottom = min(top + height, rows), right = min(left + width, columns);
    for (index_t row = top; row < bottom; row++)
        for (index_t column = left; column < right; column++)
            finish(row, column, element(row, column));
#else
    const uint lanes = (uint)width / ITEMS, id = get_local_id(0);
    const index_t row = top + (id >> (31 - clz(lanes))), first = left + (id & (lanes - 1));
    const index_t last = columns - 1;
    if (row < (index_t)rows && first <= last) MAP_ITEMS(row, first, lanes, last);
#endif
    end_kernel();
}
