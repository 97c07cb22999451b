// Mu-law companding: a sample from -1 to 1 becomes one byte, with finer steps where it is quiet.
kernel void compand(global const float* samples, global char* codes) {
    float sample = samples[get_global_id(0)];
    float level = log2(1 + 255 * fabs(sample)) / 8;
    codes[get_global_id(0)] = convert_char_sat_rte(127 * copysign(level, sample));
}
