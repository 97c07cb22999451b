// Writes each position at which the needle starts, and -1 at the others.
kernel void find(global const uchar* text, global const uchar* needle, ulong length, global long* starts) {
    size_t start = get_global_id(0), same = 0;
    while (same < length && text[start + same] == needle[same])
        same++;
    starts[start] = same == length ? (long)start : -1;
}
