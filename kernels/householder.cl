/* Makes one Householder reflector, as LAPACK's larfg does. */

/* A sum of squares below this may have lost digits to underflow. */
#if DOUBLE_PRECISION
#define LEAST_SQUARES (DBL_MIN / DBL_EPSILON)
#else
#define LEAST_SQUARES (FLT_MIN / FLT_EPSILON)
#endif

/* H = I - tau v v' with v = (1, scale x), such that H' (alpha, x) = (beta, 0). */
typedef struct {
    element tau, scale;
    real beta;
} reflector;

/* `squares` is the sum of the squares of x. Nothing is rescaled: a vector whose squares underflow
   counts as having nothing to remove, so the host must decline matrices in which that matters. */
reflector make_reflector(element alpha, real squares)
{
    const real total = squared(alpha) + squares;
    reflector made = {from_real(0), from_real(0), real_part(alpha)};
    if (total < LEAST_SQUARES || squares + squared(alpha - from_real(made.beta)) == 0)
        return made;
    made.beta = -copysign(sqrt(total), real_part(alpha));
    const element gap = alpha - from_real(made.beta);
    made.tau = -gap / made.beta;
    made.scale = divided(from_real(1), gap);
    return made;
}

bool is_exactly_zero(element value)
{
#if COMPLEX
    return value.x == 0 && value.y == 0;
#else
    return value == 0;
#endif
}

/* An element on the diagonal of a block reflector's inverse T. Where tau is zero the vector is too,
   and any number will do. */
element inverse_of_tau(element tau)
{
    return is_exactly_zero(tau) ? from_real(1) : divided(from_real(1), tau);
}
