kernel void count(global uint* counts, uint rounds) {
    global volatile uint* own = counts + get_global_id(0);
    for (uint i = 0; i < rounds; i++) {
        *own += 1;
    }
}
