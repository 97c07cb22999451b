// All the passes of a radix sort of at most one tile, in one group. `keys` is the input, and is
// overwritten.
KERNEL sort_tile(PARAMS, uint rank_bits, global value_t* keys, ulong keys_offset,
                 global payload_t* payload, ulong payload_offset) {
    local counters_t counters;
    local value_t sorted[TILE];
    local payload_t sorted_payload[PAYLOAD ? TILE : 1];
    const int count = len;
    keys += keys_offset;
    payload += payload_offset;
    for (int i = item(); i < count; i += GROUP) {
        sorted[i] = keys[i];
        if (PAYLOAD) sorted_payload[i] = payload[i];
    }
    for (uint shift = 0; shift < rank_bits; shift += 8) {
        value_t elements[ITEMS];
        payload_t carried[PAYLOAD ? ITEMS : 1];
        uint places[ITEMS];
        group_barrier();
        UNROLL for (int k = 0; k < ROWS(count); k++) {
            const int i = min(IN_ROW(k), count - 1);
            elements[k] = FERROCL_READ(value_t, sorted[i]);
            if (PAYLOAD) carried[k] = FERROCL_READ(payload_t, sorted_payload[i]);
        }
        find_places(ARGS, elements, count, shift, places, &counters);
        UNROLL for (int k = 0; k < ROWS(count); k++) {
            if (places[k] >= count) continue;
            sorted[places[k]] = elements[k];
            if (PAYLOAD) sorted_payload[places[k]] = carried[k];
        }
    }
    group_barrier();
    for (int i = item(); i < count; i += GROUP) {
        keys[i] = sorted[i];
        if (PAYLOAD) payload[i] = sorted_payload[i];
    }
}
