int loops_are_cut_off(uint seed) {
    // Once a kernel's turns are used up, every loop ends after one. This one has two, as the seed's
    // top bit is clear, but the compiler cannot know that.
    uint x = seed | 1;
    for (uint turn = 0; turn < 2 + (seed >> 31) * seed; turn++) x = x * x + 1;
    // Each turn flips the lowest bit.
    return (x & 1) == 0;
}
