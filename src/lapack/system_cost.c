/* What factoring and solving cost. The CPU's figures are fitted to OpenBLAS and MKL. */
#include "lapack/system_cost.h"

#include "base/arithmetic.h"

double serial_flops(const struct lapack_call *call, double flops)
{
    return flops * (double)(call->library ? cpu_library_threads(call->library) : 1);
}

void add_products(const struct lapack_call *call, double multiply_adds, struct lapack_work *work)
{
    const double flops = 2 * multiply_adds * real_multiply_adds(call->precision);
    work->cpu_flops += 1.25 * flops;
    work->device_flops += flops;
}

bool system_describe(const struct system *system, bool has_b, struct lapack_work *work)
{
    const struct lapack_call *const call = system->call;
    if (!lapack_matrix_is_valid(system->a) || (has_b && !lapack_matrix_is_valid(system->b)) ||
        (system->factors != LU_FACTORS && system->a.stored == WHOLE))
        return false;
    *work = (struct lapack_work){
        .m = system->a.rows.end, .n = system->a.cols.end, .k = system->b.cols.end};
    const double m = (double)work->m, n = (double)work->n, k = (double)work->k;
    const double rank = m < n ? m : n, share = system->factors == LU_FACTORS ? 1 : 0.5;
    const double parts = (double)reals_per_element(call->precision);
    const double size = (double)element_bytes(call->precision);
    work->transfer_bytes = ((system->must_factor ? 2 : 1) * share * m * n + 2 * m * k) * size;
    work->steps = 20;
    if (system->must_factor) {
        add_products(call, share * rank * (m * n - (m + n) * rank / 2 + rank * rank / 3), work);
        work->cpu_flops += serial_flops(call, 130 * share * parts * m * rank);
        work->steps += rank / 10;
        work->meetings += system->factors == LU_FACTORS ? rank : 0;
    }
    if (has_b) {
        const double elements = system_substitutions(system).count * n * n / 2;
        add_products(call, elements * k, work);
        work->cpu_flops += serial_flops(call, 20 * parts * elements);
        work->device_bytes += elements * size;
        work->steps += n / 16;
    }
    return true;
}
