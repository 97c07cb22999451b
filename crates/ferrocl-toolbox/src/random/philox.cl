// Fills `len` elements of `out_t` from consecutive Philox blocks of 128 bits. Integers are the bits
// themselves. Floats, which the host marks with PRECISION, are uniform or NORMAL.

// Philox 4x32-10, from Salmon et al., "Parallel Random Numbers: As Easy as 1, 2, 3" (2011).
INLINE uint4 philox(ulong position, ulong stream, ulong seed) {
    uint4 block = (uint4)((uint)position, (uint)(position >> 32), (uint)stream, (uint)(stream >> 32));
    uint key_low = seed, key_high = seed >> 32;
    _Pragma("unroll") for (int round = 0; round < 10; round++) {
        const ulong first = 0xD2511F53ul * block.x, second = 0xCD9E8D57ul * block.z;
        block = (uint4)((uint)(second >> 32) ^ block.y ^ key_low, (uint)second,
                        (uint)(first >> 32) ^ block.w ^ key_high, (uint)first);
        key_low += 0x9E3779B9u;
        key_high += 0xBB67AE85u;
    }
    return block;
}

// The bits of element `k` of a block, counted from its least significant end.
INLINE ulong bits_at(uint4 block, int k) {
    const int bit = k * (128 / PER_BLOCK);
    const ulong word = bit < 64 ? upsample(block.y, block.x) : upsample(block.w, block.z);
    return word >> bit % 64;
}

INLINE void make_elements(uint4 block, out_t* elements) {
#if NORMAL
    _Pragma("unroll") for (int k = 0; k < PER_BLOCK; k += 2) {
        const real2 pair = normal_pair(bits_at(block, k), bits_at(block, k + 1));
        elements[k] = pair.x;
        elements[k + 1] = pair.y;
    }
#elif PRECISION
    _Pragma("unroll") for (int k = 0; k < PER_BLOCK; k++)
        elements[k] = unit_interval(bits_at(block, k), PRECISION);
#else
    _Pragma("unroll") for (int k = 0; k < PER_BLOCK; k++) elements[k] = bits_at(block, k);
#endif
}

KERNEL fill_random(PARAMS, ulong seed, ulong stream, ulong position, global out_t* out,
                   ulong out_offset) {
    const ulong start = get_group_id(0) * (ulong)TILE;
    const int count = count_before((len + PER_BLOCK - 1) / PER_BLOCK, start, TILE);
    out += out_offset;
    const bool aligned = (size_t)out % sizeof(block_t) == 0;
    for (int i = item(); i < count; i += GROUP) {
        union {
            block_t whole;
            out_t elements[PER_BLOCK];
        } made;
        make_elements(philox(position + start + i, stream, seed), made.elements);
        const ulong first = (start + i) * PER_BLOCK;
        if (aligned && first + PER_BLOCK <= len) {
            ((global block_t*)out)[start + i] = made.whole;
        } else {
            _Pragma("unroll") for (int k = 0; k < PER_BLOCK; k++)
                if (first + k < len) out[first + k] = made.elements[k];
        }
    }
}
