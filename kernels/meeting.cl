/* What the kernels of LAPACK share: steps that each wait for all work-groups, and reductions within
   a work-group.

   GROUP  work-items in a group, a power of two
   PANEL  the most columns that one panel kernel factors; at most GROUP / 2
   PTX    NVIDIA's compute capability times ten; 0 for others, or if GROUP is less than a warp

   A chain of dependent steps is written as

       kernel GROUP_OF(GROUP) void chain(..., STEPS)
       {
           ...load what the steps carry...
           for (int step = first_step; step < end_step; step++) {
               MEET_BEFORE(step);
               ...
           }
           ...store what the steps carry...
       }

   and each step sees what all groups wrote to global memory in the steps before. One group may end
   a step before another begins it, so what groups post for each other needs two alternating places,
   and must not be declared const or restrict. OpenCL does not promise that groups run together.
   Where the profile does not either, the host launches each step on its own.

   After a timeout the steps run on with wrong values, and the host discards the job. So an index
   that comes from another group must be clamped. */

/* A pivot below this is left to the CPU, since its quotients could lose digits to underflow. */
#if DOUBLE_PRECISION
#define LEAST_PIVOT 0x1p-969
#else
#define LEAST_PIVOT 0x1p-102f
#endif

/* For a local array that all work-items read through, so that they can take 16 bytes at a time. */
#define IN_VECTORS __attribute__((aligned(16)))

/* c - a b, in expressions that a compiler may fuse. */
element minus_product(element c, element a, element b)
{
#if COMPLEX
    return (element)(c.x - a.x * b.x + a.y * b.y, c.y - a.x * b.y - a.y * b.x);
#else
    return c - a * b;
#endif
}

/* A job's two words: the arrivals at its meetings, and whether the CPU must take the call. */
#define STATUS MATRIX(volatile uint, status)
#define DECLINE_JOB() (AT(status, 1, 0) = 1)

#define STEPS STATUS, int arrivals, int first_step, int end_step

/* Every work-item must reach this, for every step of the launch. */
#define MEET_BEFORE(step) meet(&AT(status, 0, 0), arrivals, (step)-first_step)

/* This bit also lets every later meeting of the job pass at once. */
#define TIMED_OUT 0x80000000u
/* About 100 ms on a GPU. Groups can be late by as long as another kernel keeps them out. */
#define MOST_TURNS 400000

/* What a group wrote before it arrived is visible to any that has counted its arrival. */
void arrive(global volatile uint *arrived)
{
#if PTX
    __asm__ volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(arrived) : "memory");
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_inc(arrived);
#endif
}

uint count_arrivals(global volatile uint *arrived)
{
    uint count;
#if PTX
    __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(count) : "l"(arrived) : "memory");
#else
    count = *arrived;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
    return count;
}

/* `number` counts the meetings of this launch from 1; with 0 there is nobody to wait for. */
void meet(global volatile uint *arrived, uint earlier_arrivals, int number)
{
    const uint groups = get_num_groups(0);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (number > 0 && groups > 1 && get_local_id(0) == 0) {
        const uint all = earlier_arrivals + number * groups;
        arrive(arrived);
        bool has_met = false;
        for (int turn = 0; turn < MOST_TURNS && !has_met; turn++)
            has_met = count_arrivals(arrived) >= all;
        if (!has_met)
            atomic_or(arrived, TIMED_OUT);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* A kernel whose groups only trade a few values can post them in place of meeting, which takes less
   time. Each 32 bits travel in one ulong with a tag, so they need no fence. The tag must differ
   from what the place held before, as the step's number does in places that start as zeros. Every
   group must wait for every other in each step, and POSTING_BARRIER must stand between a post and
   a wait for it in the same group. The host launches such a kernel with meeting_launch_posting.

   This defines post_NAME(place, value, tag) and await_NAME(place, tag, PASS_MATRIX(status)). */
#define WORDS_OF(type) ((int)sizeof(type) / 4)
#define POSTS_OF(name, type)                                                                       \
    typedef union {                                                                                \
        type value;                                                                                \
        uint words[WORDS_OF(type)];                                                                \
    } name##_words;                                                                                \
                                                                                                   \
    void post_##name(global volatile ulong *place, type value, uint tag)                           \
    {                                                                                              \
        name##_words post;                                                                         \
        post.value = value;                                                                        \
        UNROLL                                                                                     \
        for (int i = 0; i < WORDS_OF(type); i++)                                                   \
            place[i] = (ulong)tag << 32 | post.words[i];                                           \
    }                                                                                              \
                                                                                                   \
    type await_##name(global volatile ulong *place, uint tag, STATUS)                              \
    {                                                                                              \
        name##_words post;                                                                         \
        for (int turn = 1;; turn++) {                                                              \
            uint mismatch = 0;                                                                     \
            UNROLL                                                                                 \
            for (int i = 0; i < WORDS_OF(type); i++) {                                             \
                const ulong word = place[i];                                                       \
                post.words[i] = (uint)word;                                                        \
                mismatch |= (uint)(word >> 32) ^ tag;                                              \
            }                                                                                      \
            if (!mismatch || gives_up(&AT(status, 0, 0), turn))                                    \
                return post.value;                                                                 \
        }                                                                                          \
    }

/* Where work-items take turns on one core, a wait must not come before its own group's post. And a
   warp that a wait has split is slow to exchange values until it is rejoined. */
#if PTX
#define POSTING_BARRIER()
#define REJOIN_WARP() __asm__ volatile("bar.warp.sync -1;" ::: "memory")
#else
#define REJOIN_WARP()
#define POSTING_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

bool gives_up(global volatile uint *arrived, int turn)
{
    if (turn == MOST_TURNS)
        atomic_or(arrived, TIMED_OUT);
    return turn % 32 == 0 && *arrived & TIMED_OUT;
}

POSTS_OF(element, element)

#if PTX
#define WARP 32

/* The value of the work-item in this warp whose number differs in the bits of `mask`. */
int exchange_int(int value, int mask)
{
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(mask));
    return value;
}

/* The largest value in this warp. */
int warp_max(int value)
{
#if PTX >= 80
    __asm__ volatile("redux.sync.max.s32 %0, %0, -1;" : "+r"(value));
#else
    UNROLL
    for (int mask = 1; mask < WARP; mask *= 2)
        value = max(value, exchange_int(value, mask));
#endif
    return value;
}

real exchange_real(real value, int mask)
{
#if DOUBLE_PRECISION
    const int2 halves = as_int2(value);
    return as_double((int2)(exchange_int(halves.x, mask), exchange_int(halves.y, mask)));
#else
    return as_float(exchange_int(as_int(value), mask));
#endif
}

/* Defines `type name(type value, local type scratch[GROUP])`, which all work-items call. It gives
   each of them the same bits: `combine` of all their values. `scratch` is free again afterwards. */
#define GROUP_REDUCTION(name, type, combine, exchange)                                             \
    type name(type value, local type *scratch)                                                     \
    {                                                                                              \
        const int item = get_local_id(0);                                                          \
        UNROLL                                                                                     \
        for (int mask = 1; mask < WARP; mask *= 2)                                                 \
            value = combine(value, exchange(value, mask));                                         \
        if (item % WARP == 0)                                                                      \
            scratch[item / WARP] = value;                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        value = scratch[item % (GROUP / WARP)];                                                    \
        UNROLL                                                                                     \
        for (int mask = 1; mask < GROUP / WARP; mask *= 2)                                         \
            value = combine(value, exchange(value, mask));                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return value;                                                                              \
    }
#else
#define FAN_IN (GROUP < 8 ? GROUP : 8)

/* Two levels, because each barrier costs a CPU's compiler dearly. */
#define GROUP_REDUCTION(name, type, combine, exchange)                                             \
    type name(type value, local type *scratch)                                                     \
    {                                                                                              \
        const int item = get_local_id(0);                                                          \
        scratch[item] = value;                                                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        if (item < FAN_IN) {                                                                       \
            for (int i = item + FAN_IN; i < GROUP; i += FAN_IN)                                    \
                value = combine(value, scratch[i]);                                                \
            scratch[item] = value;                                                                 \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        value = scratch[0];                                                                        \
        for (int i = 1; i < FAN_IN; i++)                                                           \
            value = combine(value, scratch[i]);                                                    \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        return value;                                                                              \
    }
#endif

#define PLUS(a, b) ((a) + (b))

GROUP_REDUCTION(group_sum_real, real, PLUS, exchange_real)
GROUP_REDUCTION(group_max_real, real, fmax, exchange_real)

#if COMPLEX
#define exchange_element(value, mask)                                                              \
    ((element)(exchange_real((value).x, mask), exchange_real((value).y, mask)))
#else
#define exchange_element exchange_real
#endif

GROUP_REDUCTION(group_sum, element, PLUS, exchange_element)
