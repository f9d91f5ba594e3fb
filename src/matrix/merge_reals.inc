/* The loops of merge.c, for the type REAL. */

/* A real factor multiplies each part by itself, so its zero imaginary part never meets an Inf. */
static inline void FOR_REAL(add_multiple)(REAL sum[2], struct scalar factor, const REAL value[2])
{
    const REAL real = (REAL)factor.real;
    const REAL imaginary = (REAL)factor.imaginary;
    sum[0] += imaginary == 0 ? real * value[0] : real * value[0] - imaginary * value[1];
    sum[1] += imaginary == 0 ? real * value[1] : real * value[1] + imaginary * value[0];
}

static void FOR_REAL(combine)(REAL *out, const REAL *product, int64_t reals, struct scalar alpha,
                              struct scalar beta)
{
    const REAL real_alpha = (REAL)alpha.real;
    const REAL real_beta = (REAL)beta.real;
    const bool reads_out = !scalar_is(beta, 0);
    if (alpha.imaginary != 0 || beta.imaginary != 0) {
        for (int64_t i = 0; i < reals; i += 2) {
            REAL sum[2] = {0, 0};
            FOR_REAL(add_multiple)(sum, alpha, product + i);
            if (reads_out)
                FOR_REAL(add_multiple)(sum, beta, out + i);
            out[i] = sum[0];
            out[i + 1] = sum[1];
        }
    } else if (reads_out) {
#pragma omp simd
        for (int64_t i = 0; i < reals; i++)
            out[i] = real_alpha * product[i] + real_beta * out[i];
    } else {
#pragma omp simd
        for (int64_t i = 0; i < reals; i++)
            out[i] = real_alpha * product[i];
    }
}

#undef REAL
#undef FOR_REAL
