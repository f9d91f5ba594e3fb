/* A 3 x 3 blur of a colour image, done as neural networks do convolutions: each pixel's
   neighbourhood is unfolded into a column, and one product applies all the filters. That product
   is long and thin, with a few operations for each byte, so copying it to a GPU would cost more
   than doing it on the CPU.

   blur [SIDE] */
#include "example.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>

enum { DEFAULT_SIDE = 1024, LARGEST_SIDE = 4096, TIMED_ROUNDS = 10 };
enum { CHANNELS = 3, TAPS = 9, PATCH = CHANNELS * TAPS };

/* Sixteenths of 8-bit values add up exactly, in any order. */
static const float weights[TAPS] = {1 / 16.F, 2 / 16.F, 1 / 16.F, 2 / 16.F, 4 / 16.F,
                                    2 / 16.F, 1 / 16.F, 2 / 16.F, 1 / 16.F};

/* One plane of side x side values for each channel. */
typedef struct {
    int side, pixels;
    float *planes;
} image;

static image blank_image(int side, int channels)
{
    const int pixels = side * side;
    return (image){side, pixels, zeroed((size_t)channels * (size_t)pixels, sizeof(float))};
}

static float *plane(const image *picture, int channel)
{
    return picture->planes + (size_t)channel * (size_t)picture->pixels;
}

/* One of the nine values around a pixel; black beyond the border. */
static float neighbour(const image *picture, int channel, int pixel, int tap)
{
    const int side = picture->side, x = pixel % side + tap % 3 - 1, y = pixel / side + tap / 3 - 1;
    return x < 0 || x >= side || y < 0 || y >= side ? 0 : plane(picture, channel)[y * side + x];
}

static image blur_by_product(const image *source)
{
    const image patches = blank_image(source->side, PATCH);
    float filters[CHANNELS][PATCH] = {{0}};
    for (int row = 0; row < PATCH; row++) {
        const int channel = row / TAPS, tap = row % TAPS;
        filters[channel][row] = weights[tap];
        for (int pixel = 0; pixel < source->pixels; pixel++)
            plane(&patches, row)[pixel] = neighbour(source, channel, pixel, tap);
    }
    const image result = blank_image(source->side, CHANNELS);
    double best = INFINITY;
    for (int round = 0; round < TIMED_ROUNDS; round++) {
        const double start = seconds_now();
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, CHANNELS, source->pixels, PATCH, 1,
                    filters[0], PATCH, patches.planes, source->pixels, 0, result.planes,
                    source->pixels);
        best = fmin(best, seconds_now() - start);
    }
    printf("sgemm, %d x %d x %d: %.2f ms\n", CHANNELS, source->pixels, PATCH, best * 1e3);
    free(patches.planes);
    return result;
}

static void check_by_loop(const image *source, const image *blurred)
{
    for (int channel = 0; channel < CHANNELS; channel++) {
        for (int pixel = 0; pixel < source->pixels; pixel++) {
            float sum = 0;
            for (int tap = 0; tap < TAPS; tap++)
                sum += weights[tap] * neighbour(source, channel, pixel, tap);
            if (plane(blurred, channel)[pixel] != sum)
                errx(EXIT_FAILURE, "the direct loop disagrees on pixel %d", pixel);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc > 2)
        errx(EXIT_FAILURE, "usage: blur [SIDE]");
    const int side = argc > 1 ? number_argument("SIDE", argv[1], LARGEST_SIDE) : DEFAULT_SIDE;
    const image source = blank_image(side, CHANNELS);
    for (int i = 0; i < CHANNELS * source.pixels; i++)
        source.planes[i] = (float)(next_random() % 256);

    const image blurred = blur_by_product(&source);
    check_by_loop(&source, &blurred);
    printf("%d x %d pixels blurred, and the direct loop agrees\n", side, side);
    free(source.planes);
    free(blurred.planes);
    return EXIT_SUCCESS;
}
