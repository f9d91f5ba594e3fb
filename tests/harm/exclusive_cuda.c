/* Stands in for libcuda.so.1 on a machine whose one card is in exclusive-process mode. */
enum { INVALID_VALUE = 1, INVALID_DEVICE = 101, COMPUTE_MODE = 20, EXCLUSIVE_PROCESS = 3 };

int cuInit(unsigned flags);
int cuDeviceGet(int *card, int ordinal);
int cuDeviceGetAttribute(int *value, int attribute, int card);

int cuInit(unsigned flags)
{
    return flags == 0 ? 0 : INVALID_VALUE;
}

int cuDeviceGet(int *card, int ordinal)
{
    *card = ordinal;
    return ordinal == 0 ? 0 : INVALID_DEVICE;
}

int cuDeviceGetAttribute(int *value, int attribute, int card)
{
    *value = EXCLUSIVE_PROCESS;
    return card == 0 && attribute == COMPUTE_MODE ? 0 : INVALID_VALUE;
}
