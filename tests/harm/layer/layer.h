/* An OpenCL layer (see OPENCL_LAYERS) that makes a sound driver misbehave. It runs in the server.
   TEST_LAYER holds its options as a list such as "gpu,fail=12,lasting", and a program may add to
   them as it runs: see ../injection.h.

   What the devices seem to be:
     gpu             GPUs, not CPUs
     nvidia          NVIDIA's
     no-fp64         without double precision
     no-rounding     without round-to-nearest
     flush           flushing subnormals, which the kernels then do
     memory=N        full once N bytes are allocated, not counting buffers in host memory
     slow=N          N microseconds slower in each launch
   Bad kernels:
     bad-builds=N    the first N builds fail
     bad-programs=N  in the first N programs, launches do half their work...
     kernel=NAME     ...but only those of this kernel...
     spared=N        ...and not in the first N of those programs
   A fault at the Nth call from now:
     fail=N          it returns an error
     late=N          its event ends in an error; only calls that make an event count
     stall=N         its event never ends; likewise
     block=N         it does not return until the options change
     crash=N         it ends the server by SIGSEGV
     abort=N         it ends the server by SIGABRT
     exit=N          it calls exit
     shortage        the error is a lack of memory, not CL_INVALID_COMMAND_QUEUE
     lasting         and so do all later calls...
     drains          ...but for clFinish, so that the device can recover
     call=NAME       only calls of this function count
     all-arguments   each clSetKernelArg counts, not just the first for a launch
     device=N        faults and slowness apply only to the queues of this device */
#ifndef TESTS_HARM_LAYER_LAYER_H
#define TESTS_HARM_LAYER_LAYER_H

enum { LAYER_DEVICES = 4, LAYER_NAME_SIZE = 40 };

typedef struct {
    long calls, faults; /* since the options were set; `calls` has those that count */
    char first_fault[LAYER_NAME_SIZE]; /* the function that was hit */
    long servers;                      /* how many processes have loaded the layer */
    long builds;
    long launches[LAYER_DEVICES], bytes_read[LAYER_DEVICES];
    long objects; /* alive now in the latest server, of all kinds */
    long bytes, peak_bytes;
} layer_counts;

#endif
