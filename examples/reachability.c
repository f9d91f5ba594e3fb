/* Which vertices of a directed graph can reach which? If R marks the paths of up to d edges, then
   the non-zero entries of R times R mark those of up to 2d, so a few squarings find them all. The
   products are large and square, which is where a GPU wins.

   reachability [VERTICES] */
#include "example.h"

#include <cblas.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { DEFAULT_VERTICES = 8192, MOST_VERTICES = 32768, WORD_BITS = 64 };

/* A row of bits for each vertex, marking where its edges lead. */
typedef struct {
    size_t vertices, row_words;
    uint64_t *edges;
} graph;

static bool has_bit(const uint64_t *bits, size_t index)
{
    return bits[index / WORD_BITS] >> index % WORD_BITS & 1;
}

static void set_bit(uint64_t *bits, size_t index)
{
    bits[index / WORD_BITS] |= UINT64_C(1) << index % WORD_BITS;
}

/* Just over one edge for each vertex: paths are long, and most pairs have none. */
static graph random_graph(size_t vertices)
{
    graph g = {vertices, (vertices + WORD_BITS - 1) / WORD_BITS, NULL};
    g.edges = zeroed(vertices * g.row_words, sizeof *g.edges);
    for (size_t edge = 0; edge < vertices * 5 / 4; edge++) {
        const size_t from = next_random() % vertices, to = next_random() % vertices;
        set_bit(g.edges + from * g.row_words, to);
    }
    return g;
}

/* Squares `reach` until it stops growing, and returns the number of squarings. The sums count
   vertices, so single precision holds them exactly. */
static int close_paths(float *reach, int n, double *sgemm_seconds)
{
    const size_t pairs = (size_t)n * (size_t)n;
    float *square = zeroed(pairs, sizeof *square);
    int squarings = 0;
    for (bool grew = true; grew; squarings++) {
        const double start = seconds_now();
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, reach, n, reach, n, 0,
                    square, n);
        *sgemm_seconds += seconds_now() - start;
        grew = false;
        for (size_t i = 0; i < pairs; i++) {
            if (square[i] != 0 && reach[i] == 0) {
                reach[i] = 1;
                grew = true;
            }
        }
    }
    free(square);
    return squarings;
}

/* Marks in `seen` all that `source` reaches, taking a word of edges at a time. */
static void search(const graph *g, size_t source, uint64_t *seen, size_t *pending)
{
    memset(seen, 0, g->row_words * sizeof *seen);
    set_bit(seen, source);
    size_t count = 0;
    for (pending[count++] = source; count > 0;) {
        const uint64_t *edges = g->edges + pending[--count] * g->row_words;
        for (size_t word = 0; word < g->row_words; word++) {
            for (uint64_t found = edges[word] & ~seen[word]; found; found &= found - 1)
                pending[count++] = word * WORD_BITS + (size_t)__builtin_ctzll(found);
            seen[word] |= edges[word];
        }
    }
}

/* Returns the number of connected pairs; ends the program if the search disagrees on any. */
static size_t check_by_search(const graph *g, const float *reach)
{
    uint64_t *seen = zeroed(g->row_words, sizeof *seen);
    size_t *pending = zeroed(g->vertices, sizeof *pending), connected = 0;
    for (size_t from = 0; from < g->vertices; from++) {
        search(g, from, seen, pending);
        for (size_t to = 0; to < g->vertices; to++) {
            if (has_bit(seen, to) != (reach[from * g->vertices + to] != 0))
                errx(EXIT_FAILURE, "the search disagrees on the path from %zu to %zu", from, to);
            connected += has_bit(seen, to);
        }
    }
    free(seen);
    free(pending);
    return connected;
}

int main(int argc, char **argv)
{
    if (argc > 2)
        errx(EXIT_FAILURE, "usage: reachability [VERTICES]");
    const int n = argc > 1 ? number_argument("VERTICES", argv[1], MOST_VERTICES) : DEFAULT_VERTICES;
    const graph g = random_graph((size_t)n);
    float *reach = zeroed(g.vertices * g.vertices, sizeof *reach);
    for (size_t from = 0; from < g.vertices; from++)
        for (size_t to = 0; to < g.vertices; to++)
            if (from == to || has_bit(g.edges + from * g.row_words, to))
                reach[from * g.vertices + to] = 1;

    double seconds = 0;
    const int squarings = close_paths(reach, n, &seconds);
    printf("%d vertices: %d squarings, %.3f s in sgemm\n", n, squarings, seconds);
    printf("%zu pairs are connected, and the search agrees\n", check_by_search(&g, reach));
    free(reach);
    free(g.edges);
    return EXIT_SUCCESS;
}
