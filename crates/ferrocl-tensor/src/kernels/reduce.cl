// Each group combines `run` columns of `height` rows, and `blocks` groups cover the rows. Its totals
// go to the column `part` of `finish`. With ALONG, neighbours in a row are close in memory.
//
// A group that has whole rows may go over them in several stages, while they are in its cache. Each is
// reduce_stage.cl, or map_stage.cl for the last, and may read the earlier stages' results for its rows.
KERNEL tensor_reduce(PARAMS, ulong rows, ulong columns, ulong height, ulong run, ulong blocks LAST_PARAMS) {
    start_kernel();
    const index_t part = (index_t)get_group_id(0) / (index_t)blocks;
    const index_t top = ((index_t)get_group_id(0) - part * (index_t)blocks) * (index_t)height;
    const index_t start = part * (index_t)run, end = min(start + run, columns);

#if GROUP > 1
    local ulong memory[GROUP];
    #define NEXT_STAGE barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
    #define NEXT_STAGE
#endif
EACH_STAGE
    end_kernel();
}
