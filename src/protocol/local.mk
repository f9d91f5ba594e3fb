libcore_la_SOURCES += \
    src/protocol/channel.h \
    src/protocol/command.c \
    src/protocol/command.h \
    src/protocol/inventory.h \
    src/protocol/request.c \
    src/protocol/request.h \
    src/protocol/socket.c \
    src/protocol/socket.h
