#if GROUP > 1
    // Enough lanes have a row for their stores to be neighbours.
    const uint wanted = 1 << (32 - clz((uint)(min(columns, 32ul * ITEMS) - 1) / ITEMS));
    const uint lanes = min(max(wanted, GROUP / (uint)height), (uint)GROUP), id = get_local_id(0);
    const index_t bottom = min(top + height, rows), last = end - 1;
    for (index_t row = top + id / lanes; row < bottom; row += GROUP / lanes)
        for (index_t first = id & (lanes - 1); first <= last; first += ITEMS * lanes)
            MAP_ITEMS(row, first, lanes, last);
#else
    const index_t bottom = min(top + height, rows);
    for (index_t row = top; row < bottom; row++)
        for (index_t column = 0; column < end; column++) finish(row, column, element(row, column));
#endif
