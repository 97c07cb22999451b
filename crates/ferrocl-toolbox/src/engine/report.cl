// Fails the launch, with three numbers that say why. The host adds `reports` and `report` to the
// parameters of each kernel of a program that has an explanation for them.
INLINE void report_bad_input(global uint* words, ulong first, ulong second, ulong third) {
    if (atomic_cmpxchg(words, 0, 2) != 0) return;
    const ulong numbers[3] = {first, second, third};
    for (int k = 0; k < 6; k++) words[1 + k] = numbers[k / 2] >> k % 2 * 32;
}
