kernel __attribute__((reqd_work_group_size(4, 2, 1)))
void scale(global const float* restrict input, local int* scratch, float factor) {}

kernel void idle(int unused) {}
