// Counts the primes among the global ids.
kernel void count_primes(global uint* count) {
    uint number = get_global_id(0), divisor = 2;
    while (divisor * divisor <= number && number % divisor != 0)
        divisor++;
    if (number >= 2 && divisor * divisor > number)
        atomic_inc(count);
}
