// Has mark.cl keep the values that have a partner in `other`. Both are sorted by `less`. The k-th of
// several equal values is the partner of the k-th equal element there.

// What a work-item found for its last value, which lies about GROUP places before its next.
typedef struct {
    index_t first_equal, bound;
} cursor_t;

INLINE bool has_partner(PARAMS, global const value_t* restrict other, index_t other_len,
                        cursor_t* last, index_t index, value_t value, value_t previous) {
    if (less(previous, value)) {
        last->first_equal = index;
    } else if (less(load(last->first_equal), value)) {
        index_t low = last->first_equal, high = index, step = 2;
        for (; step < high - low && !less(load(high - step), value); step *= 2) high -= step;
        low = high - min(step, high - low);
        BISECT(index_t, 1, low, high, less(load(probe), value));
        last->first_equal = low;
    }
    index_t low = last->bound, step = GROUP;
    for (; step <= other_len - low && less(other[low + step - 1], value); step *= 2) low += step;
    index_t high = min(low + step - 1, other_len);
    BISECT(index_t, 1, low, high, less(other[probe], value));
    last->bound = low;
    const index_t partner = low + (index - last->first_equal);
    return partner < other_len && !less(value, other[partner]);
}

#define KEEP_PARAMS , global const value_t* restrict other, ulong other_offset, ulong other_len
#define KEEP_STATE cursor_t last = {0, 0};
#define keep(index, value, previous) \
    has_partner(ARGS, other + other_offset, other_len, &last, index, value, previous)
