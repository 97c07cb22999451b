// NVIDIA's instructions. All 32 work-items of a warp must reach each but the last together.

#define IN_WARPS

INLINE uint shuffle_up(uint word, int distance) {
    __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(word) : "r"(distance));
    return word;
}

INLINE void warp_barrier(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); }

// One bit for each work-item of the warp, which is its vote.
INLINE uint ballot(bool vote) {
    uint votes;
    __asm__ volatile("{ .reg .pred vote; setp.ne.u32 vote, %1, 0; vote.sync.ballot.b32 %0, vote, -1; }"
                     : "=r"(votes) : "r"((uint)vote));
    return votes;
}

// One bit for each work-item of the warp whose `word` agrees with this one's in `bit`.
INLINE uint agreeing_in_bit(uint word, int bit) {
    uint agreeing;
    __asm__ volatile("{ .reg .pred set; .reg .b32 masked;"
                     "and.b32 masked, %1, %2; setp.ne.u32 set, masked, 0;"
                     "vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                     : "=r"(agreeing) : "r"(word), "r"(1u << bit));
    return agreeing;
}

INLINE void prefetch_to_cache(global const void* address) {
    __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(address));
}
