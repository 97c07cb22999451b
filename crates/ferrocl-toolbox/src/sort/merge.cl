// Merging by a comparison `less`, and the merge sort made of it. Whatever `less` answers, every
// output is written once, with one of the inputs.
//
// A merge is of two runs that follow each other: from `low` to `middle`, and from there to `high`.
// With SEGMENTS, elements stay within the segments that `offsets` gives. Only the segment that
// straddles the middle needs merging then, so `low` and `high` move in to its ends, and the elements
// outside them are copied.

// Sets `split` to the place in the first run from which the output at `place` goes on.
#define FIND_SPLIT(type, searchers, split, FIRST, SECOND, low, middle, high, place) \
    type limit = min(place, middle);                                                \
    type split = min(max((type)((place) - ((high) - (middle))), low), limit);       \
    BISECT(type, searchers, split, limit, !less(SECOND((middle) + (place) - probe - 1), FIRST(probe)))

#define OFFSET_PARAMS global const offset_t* offsets, ulong offsets_start, ulong offset_count
#define OFFSET_ARGS offsets, offsets_start, offset_count
#define OFFSET(index) (long)offsets[offsets_start + (index)]

INLINE ulong offsets_through(OFFSET_PARAMS, long place) {
    ulong low = 0, high = offset_count;
    BISECT(ulong, 1, low, high, OFFSET(probe) <= place);
    return low;
}

// The ends of the segment of `place`, given `offsets_through` it. An element in none stands alone.
#define IN_SEGMENT(through) ((through) > 0 && (through) < offset_count)
#define SEGMENT_START(through, place) (IN_SEGMENT(through) ? OFFSET((through) - 1) : (place))
#define SEGMENT_END(through, place) (IN_SEGMENT(through) ? OFFSET(through) : (place) + 1)

typedef struct {
    element_t keys[TILE];
    ushort origins[PAYLOAD ? TILE : 1]; // where in the tile each was loaded
} tile_t;

// Writes the outputs from `place` to `end` of a merge within a tile of `count` elements. In a
// group they are always ITEMS, of which those past the end are arbitrary.
INLINE void merge_part(PARAMS, local const tile_t* in, local tile_t* out, int count, int low,
                       int middle, int high, int place, int end) {
#define STAGED(i) in->keys[i]
    FIND_SPLIT(int, 1, first, STAGED, STAGED, low, middle, high, place);
    int second = middle + place - first;
    element_t first_key = STAGED(min(first, count - 1)), second_key = STAGED(min(second, count - 1));
    UNROLL for (int k = 0; k < (GROUP > 1 ? ITEMS : end - place); k++) {
        const bool takes_second =
            (first >= middle) | ((second < high) & (first >= low) & less(second_key, first_key));
        const int taken = takes_second ? second : first;
        const element_t next = STAGED(min(taken + 1, count - 1));
        out->keys[place + k] = takes_second ? second_key : first_key;
        if (PAYLOAD) out->origins[place + k] = in->origins[min(taken, count - 1)];
        first_key = takes_second ? first_key : next;
        second_key = takes_second ? next : second_key;
        first += !takes_second;
        second += takes_second;
    }
}
