// Reduces along the middle axis of an array [outer][line_len][inner], giving [outer][pieces][inner],
// each `finish` of a piece's total. A piece is one work-item's: `steps` consecutive elements of its
// line, or when `interleaved` every `pieces`-th, so that neighbours read neighbouring elements.
KERNEL reduce_pieces(PARAMS, ulong line_len, ulong inner, ulong pieces, uint steps, uint interleaved,
                     global result_t* totals, ulong total_count) {
    const ulong start = get_group_id(0) * (ulong)TILE;
    const int count = count_before(total_count, start, TILE);
    for (int i = item(); i < count; i += GROUP) {
        const ulong rest = (start + i) / inner, column = start + i - rest * inner;
        const ulong line = rest / pieces, piece = rest - line * pieces;
        const ulong first = interleaved ? piece : piece * steps;
        const ulong stride = (interleaved ? pieces : 1) * inner;
        const int taken = interleaved ? (line_len - piece + pieces - 1) / pieces
                                      : count_before(line_len, first, steps);

        ulong next = (line * line_len + first) * inner + column;
        acc_t total = identity();
        int step = 0;
        for (; step + 8 <= taken; step += 8, next += 8 * stride) {
            acc_t part = load(next);
            UNROLL for (int k = 1; k < 8; k++) part = combine(part, load(next + k * stride));
            total = combine(total, part);
        }
        for (; step < taken; step++, next += stride) total = combine(total, load(next));
        totals[start + i] = finish(total);
    }
}
