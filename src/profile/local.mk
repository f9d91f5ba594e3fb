libcore_la_SOURCES += \
    src/profile/choose.c \
    src/profile/choose.h \
    src/profile/families.def \
    src/profile/family.c \
    src/profile/family.h \
    src/profile/kernel.c \
    src/profile/kernel.h \
    src/profile/keys.c \
    src/profile/keys.h \
    src/profile/macros.c \
    src/profile/macros.h \
    src/profile/modular.h \
    src/profile/profile.h \
    src/profile/read.c \
    src/profile/traits.h \
    src/profile/write.c

profile_paths += \
    tuning/adreno.ini \
    tuning/amd.ini \
    tuning/default.ini \
    tuning/intel.ini \
    tuning/mali.ini \
    tuning/nvidia-ampere.ini \
    tuning/nvidia-blackwell.ini \
    tuning/nvidia-hopper.ini \
    tuning/nvidia.ini \
    tuning/pocl.ini
