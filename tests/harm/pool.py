"""Products in a multiprocessing pool, after the parent has used the device."""
import ctypes
import multiprocessing

ORDER = 96
COLUMN_MAJOR, NO_TRANS = 102, 111
DEVICE_CALLS = 0


def product_on_device(value):
    """Squares a matrix full of `value`, checks the result, and says whether a device did it."""
    ctypes.CDLL("libopenblas.so.0", ctypes.RTLD_GLOBAL)
    process = ctypes.CDLL(None)
    matrix = ctypes.c_double * ORDER**2
    a, c = matrix(*[value] * ORDER**2), matrix()
    before = process.shuntblas_read_counter(DEVICE_CALLS)
    process.cblas_dgemm(COLUMN_MAJOR, NO_TRANS, NO_TRANS, ORDER, ORDER, ORDER,
                        ctypes.c_double(1), a, ORDER, a, ORDER, ctypes.c_double(0), c, ORDER)
    assert set(c) == {ORDER * value**2}
    return process.shuntblas_read_counter(DEVICE_CALLS) > before


def in_pool(method):
    with multiprocessing.get_context(method).Pool(2) as pool:
        return pool.map(product_on_device, range(1, 7))


if __name__ == "__main__":
    assert product_on_device(7)
    assert all(in_pool("fork"))
    assert all(in_pool("spawn"))
    assert product_on_device(8)
