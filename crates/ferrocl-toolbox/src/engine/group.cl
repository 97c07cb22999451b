// Everything that differs between devices, behind one set of names. The host defines:
//   GROUP       work-items in a group: 1 on a CPU, else a power of two
//   ITEMS       elements of a tile that each work-item handles
//   BATCH       loads that each work-item keeps in flight, or that a CPU vectorises
//   NVIDIA      warps through ptx.cl; running groups may wait for one another
//   SUB_GROUPS  whether the device's sub-groups may be used
//   SHUFFLE     the name of its sub-group shuffle, if it has one
//   UNROLLED    whether loops over private arrays must be unrolled to stay in registers

#if !NVIDIA
#define IN_WARPS
#endif
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) IN_WARPS void

#if UNROLLED
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif

INLINE void group_barrier(void) {
#if GROUP > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

INLINE void count_locally(local uint* counter) {
#if GROUP > 1
    atomic_inc(counter);
#else
    ++*counter;
#endif
}

// Sub-groups exchange values without local memory: by shuffles, or else only in built-in sums.
#if NVIDIA

#define MAX_SUB_GROUPS (GROUP / 32)
INLINE int item(void) { return get_local_id(0); }
INLINE int sub_group(void) { return item() >> 5; }
INLINE int sub_group_count(void) { return MAX_SUB_GROUPS; }
INLINE int sub_group_width(void) { return 32; }
INLINE int lane(void) { return item() & 31; }

#elif SUB_GROUPS && (defined(SHUFFLE) || ADDS_WORDS)

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#define MAX_SUB_GROUPS GROUP
INLINE int sub_group(void) { return get_sub_group_id(); }
INLINE int sub_group_count(void) { return get_num_sub_groups(); }
INLINE int sub_group_width(void) { return get_sub_group_size(); }
INLINE int lane(void) { return get_sub_group_local_id(); }
// Sub-groups need not follow local ids, so work-items are numbered by sub-group.
INLINE int item(void) { return sub_group() * get_max_sub_group_size() + lane(); }

#ifdef SHUFFLE
INLINE uint shuffle_up(uint word, int distance) {
    return SHUFFLE(word, (uint)max(lane() - distance, 0));
}
#endif

#else

INLINE int item(void) { return GROUP > 1 ? get_local_id(0) : 0; }

#endif

// A warp is up to 32 consecutive work-items: hardware on NVIDIA, emulated with barriers elsewhere.
#define WARP (GROUP < 32 ? GROUP : 32)
#define WARPS (GROUP / WARP)
#define VOTES_IN_MEMORY (!NVIDIA && GROUP > 1)

#if !NVIDIA
INLINE void warp_barrier(void) { group_barrier(); }
#endif

// One bit for each work-item of the warp that passes the same byte. With VOTES_IN_MEMORY, `votes`
// is the warp's 256 zeroed words, and the caller zeroes `votes[byte]` again after a warp_barrier.
INLINE uint warp_match(uint byte, local uint* votes) {
#if NVIDIA
    uint peers = ~0u;
    UNROLL for (int bit = 0; bit < 8; bit++) peers &= agreeing_in_bit(byte, bit);
    return peers;
#elif VOTES_IN_MEMORY
    atomic_or(votes + byte, 1u << (item() % WARP));
    group_barrier();
    return FERROCL_READ(uint, votes[byte]);
#else
    return 1;
#endif
}
