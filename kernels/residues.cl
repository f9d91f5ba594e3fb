/* The modular family makes a double-precision product from exact 8-bit ones. docs/accuracy.md
   gives the method and its error bound. This file, soft_double.cl, modular_split.cl,
   modular_multiply.cl and modular_rebuild.cl use no floating-point arithmetic.

   This file has the moduli, and the layouts that the kernels share.

   MODULI          how many there are; plane number MODULI holds magnitudes in place of residues
   CELL            rows and columns of the output that pass or fail the check together
   RESIDUE_TILE    rows, and columns, of the output that one work-group multiplies
   MODULAR_GROUP   work-items in a group of the other kernels */

#define WARP 32
#define FRAGMENT_ROWS 16
#define FRAGMENT_DEPTH 32
#define TILE_VECTORS (RESIDUE_TILE / FRAGMENT_ROWS * WARP)

/* A scaled row has a 2-norm of at most 2^NORM_BITS, so an entry of the integer product is at most
   2^116. That is under 0.3 of M, the product of the moduli. */
#define NORM_BITS 58

/* Adding this makes a scaled entry positive. It then has three limbs. */
#define BIAS (1UL << (NORM_BITS + 1))
#define LIMB_BITS 20

#define QUOTIENT_BITS 19

/* The verdicts. An unused cell lies outside the output's triangle. */
enum { CELL_UNUSED = -1, CELL_PASSED, CELL_FAILED };

typedef struct {
    uint value, reciprocal;
    uint limb_1, limb_2, unbias; /* the residues of the upper limbs' units, and of -BIAS */
    uint weight[4];              /* (M / value) * inverse, lowest word first */
    uint fraction;               /* weight / M, with QUOTIENT_BITS bits after the point */
} modulus;

/* The inverse is that of M / m, modulo m. So a weight is 1 modulo m, and 0 modulo the others. */
#define MODULUS(m, inverse, word_0, word_1, word_2, word_3)                                        \
    {                                                                                              \
        m, ((1UL << 39) + m - 1) / m, (1UL << LIMB_BITS) % m, (1UL << 2 * LIMB_BITS) % m,          \
            m - BIAS % m, {word_0, word_1, word_2, word_3}, (inverse << QUOTIENT_BITS) / m         \
    }

constant modulus moduli[MODULI] = {
    MODULUS(256, 225, 0xf06cf701, 0xb1537ed8, 0xbe181d25, 0x0030669d),
    MODULUS(255, 137, 0x875b5700, 0xde97b096, 0x469e1e3a, 0x001d9618),
    MODULUS(253, 191, 0x506ecb00, 0x43f52b54, 0x935f14fe, 0x002992fa),
    MODULUS(251, 181, 0x5f7def00, 0xe3fa2ec9, 0x8f02dcf1, 0x0027b61e),
    MODULUS(247, 120, 0xff564800, 0x09fdecb4, 0x30d56e4a, 0x001ac11e),
    MODULUS(241, 1, 0xb4ac3100, 0x80994803, 0x38e00b2a, 0x00003a7f),
    MODULUS(239, 140, 0x607eb400, 0xdda1bcd2, 0x4c048d02, 0x0020421b),
    MODULUS(233, 80, 0xffe5d000, 0xa083d7fe, 0x6e52b76b, 0x0012e86f),
    MODULUS(229, 65, 0xec8fcd00, 0x2bc0d643, 0xbf771b20, 0x000fa18c),
    MODULUS(227, 63, 0xe68e9500, 0xedf7fdd4, 0xa95f88ba, 0x000f4898),
    MODULUS(223, 95, 0xf39aa100, 0x025a1d49, 0x86f240ff, 0x001775c6),
    MODULUS(217, 80, 0x770ad000, 0x66bf1d02, 0x6f6112ce, 0x00144d55),
    MODULUS(211, 48, 0xd8231000, 0xf04bb4f6, 0x3b81c8df, 0x000c8713),
    MODULUS(199, 128, 0xfaeb8000, 0xf7301bf8, 0x317940f8, 0x00236be9),
    MODULUS(197, 91, 0x4dc87f00, 0x47345dff, 0xb51fa860, 0x0019702a),
};

/* 2^128 - M */
constant uint minus_product[4] = {0xe9e5df00, 0xefb33482, 0x75157cfc, 0xffc8ee3b};

/* Exact for numbers below 2^31. */
uint residue(uint number, uint value, uint reciprocal)
{
    return number - (mul_hi(number, reciprocal) >> 7) * value;
}

/* What is known of a factor's row, over the depth of one product. The host allots 32 bytes. */
typedef struct {
    int shift;           /* the row is multiplied by 2^shift, and rounded to integers */
    int magnitude_shift; /* one unit of the magnitude plane is 2^magnitude_shift of those */
    uint norm;           /* at least the row's 1-norm, in such units */
    uint error;          /* 2^(NORM_BITS - magnitude_shift), or 0 if the rounding is exact */
    int begin, end;      /* the span of its non-zero entries */
    int zeros;           /* within that span */
    int is_finite;
} row_summary;

#define SUMMARY(words, row) ((global row_summary *)&AT(words, 0, 0))[row]

/* A plane of a factor lists tiles of rows; a tile lists steps of 32 along k; a step lists fragments
   of 16 rows; and a fragment has 16 bytes for each of 32 lanes. Lane 4g + t holds eight steps of k,
   for rows g and g + 8, as NVIDIA's instruction takes them. */
int factor_index(int fragment, int step, int steps)
{
    const int in_tile = RESIDUE_TILE / FRAGMENT_ROWS;
    return (fragment / in_tile * steps + step) * TILE_VECTORS + fragment % in_tile * WARP;
}

/* A plane of the product lists fragments of 16 x 8, column by column. A fragment has four bytes for
   each lane. Lane 4g + t holds row g and then row g + 8, each of columns 2t and 2t + 1. `rows` is
   rounded up to whole cells. */
int product_index(int fragment_row, int fragment_col, int rows)
{
    return (fragment_col * (rows / FRAGMENT_ROWS) + fragment_row) * WARP;
}

int2 product_position(int fragment_row, int fragment_col, int lane, int byte)
{
    return (int2)(fragment_row * FRAGMENT_ROWS + lane / 4 + byte / 2 * 8,
                  fragment_col * 8 + lane % 4 * 2 + byte % 2);
}

/* A sum of magnitudes as one byte: its four leading bits, and how many were dropped. */
uint shortened(uint sum)
{
    const uint dropped = max(28 - (int)clz(sum), 0);
    return 8 * dropped + (sum >> dropped);
}

uint lengthened(uint byte)
{
    const uint dropped = max((int)byte / 8 - 1, 0);
    return (byte - 8 * dropped) << dropped;
}
