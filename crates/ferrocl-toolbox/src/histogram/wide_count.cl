// Few devices have 64-bit atomics, so whoever wraps the low word carries into the high one.
INLINE void add_to_count(global ulong* count, uint amount) {
#ifdef __ENDIAN_LITTLE__
    const int low = 0;
#else
    const int low = 1;
#endif
    global uint* words = (global uint*)count;
    if (atomic_add(words + low, amount) > ~amount) atomic_inc(words + 1 - low);
}
