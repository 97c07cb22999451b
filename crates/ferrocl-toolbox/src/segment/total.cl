// What collective.cl and look_back.cl combine in a segmented scan. A head is the first element of a
// segment. The user's operator, `join`, needs no identity, as a total knows whether it is empty.

typedef struct {
    index_t marks; // 0 for no elements, else 1 plus twice the number of heads
    value_t value; // the elements from the last head on, joined
} acc_t;

INLINE acc_t no_elements(void) {
    const acc_t none = {0};
    return none;
}

INLINE acc_t combine_totals(PARAMS, acc_t earlier, acc_t later) {
    if (later.marks == 0) return earlier;
    if (later.marks == 1 && earlier.marks != 0) later.value = join(earlier.value, later.value);
    later.marks += earlier.marks & ~(index_t)1;
    return later;
}

#define identity() no_elements()
#define combine(earlier, later) combine_totals(ARGS, earlier, later)
#define HEADS(total) ((total).marks / 2)
