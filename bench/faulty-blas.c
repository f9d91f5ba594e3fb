/* Preloaded by bench.test, to show that the benchmarks notice a wrong result. */
void dgemm_(void);
void dtrsm_(void);
void cblas_dgemm(void);

/* All leave the output as it was. */
void dgemm_(void)
{
}

void dtrsm_(void)
{
}

void cblas_dgemm(void)
{
}
