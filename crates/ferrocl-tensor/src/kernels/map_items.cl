// Computes ITEMS elements of a row: those of every `lanes`th column from `first` to `last`. All their
// loads are under way before any is needed.
#define MAP_ITEMS(row, first, lanes, last) { \
    index_t places[ITEMS]; \
    total_t values[ITEMS]; \
    _Pragma("unroll") for (uint k = 0; k < ITEMS; k++) places[k] = min(first + k * lanes, last); \
    elements(row, places, values); \
    _Pragma("unroll") for (uint k = 0; k < ITEMS; k++) \
        if (first + k * lanes <= last) finish(row, first + k * lanes, values[k]); \
}

