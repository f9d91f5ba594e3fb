/* Loads in batches. A loop of unknown length makes a GPU wait for each load in turn, even when it
   is unrolled, because of what is left over. */

#define EACH_OF(array, k)                                                                          \
    UNROLL                                                                                         \
    for (int k = 0; k < (int)(sizeof array / sizeof array[0]); k++)

/* Fills a private array with from[i * stride], where i goes from `begin` in steps of `step`, and
   with zeros once i reaches `end`. */
#define FETCH(array, from, stride, begin, end, step)                                               \
    EACH_OF (array, fetched) {                                                                     \
        const int at = (begin) + fetched * (step);                                                 \
        array[fetched] = at < (end) ? (from)[at * (stride)] : from_real(0);                        \
    }

/* The sum of all such elements. */
element batched_total(global const element *from, int stride, int begin, int end, int step)
{
    element total = from_real(0);
    for (int i = begin; i < end; i += (PTX ? 17 : 2) * step) {
        element batch[PTX ? 17 : 2];
        FETCH(batch, from, stride, i, end, step)
        EACH_OF (batch, k)
            total += batch[k];
    }
    return total;
}
