// What ptx.cl gives, in sub-groups of 32 on Intel's CPU driver, so that tests need no GPU.

#define IN_WARPS __attribute__((intel_reqd_sub_group_size(32)))

INLINE uint shuffle_up(uint word, int distance) {
    const int lane = get_sub_group_local_id();
    return intel_sub_group_shuffle(word, (uint)(lane < distance ? lane : lane - distance));
}

INLINE void warp_barrier(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }

INLINE uint ballot(bool vote) { return sub_group_reduce_add((uint)vote << get_sub_group_local_id()); }

INLINE uint agreeing_in_bit(uint word, int bit) {
    const uint votes = ballot(word >> bit & 1);
    return word >> bit & 1 ? votes : ~votes;
}

INLINE void prefetch_to_cache(global const void* address) {}
