kernel void add(global const uint* in, global uint* out, uint amount) {
    out[get_global_id(0)] = (in ? in[get_global_id(0)] : 0) + amount;
}

kernel void sizes(global uint* out) {
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0)
        *out = 100 * get_global_size(0) + 10 * get_global_size(1) + get_global_size(2);
}

#define TEN(p) uint p##0, uint p##1, uint p##2, uint p##3, uint p##4, uint p##5, uint p##6, uint p##7, uint p##8, uint p##9
kernel void forty(global uint* out, TEN(a), TEN(b), TEN(c), uint d0, uint d1, uint d2, uint d3, uint d4, uint d5,
                  uint d6, uint d7, uint d8) {
    *out = a0 + b5 + d8;
}
