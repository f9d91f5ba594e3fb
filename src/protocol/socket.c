#include "protocol/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

union control_message {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
};

static int close_and_fail(int descriptor, int error)
{
    close(descriptor);
    errno = error;
    return -1;
}

/* A program that has closed a standard stream must not find our socket in its place. */
static int new_socket(void)
{
    const int made = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (made < 0 || made > STDERR_FILENO)
        return made;
    const int moved = fcntl(made, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close_and_fail(made, errno);
    return moved;
}

static int open_socket(const char *address, bool listens)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    const size_t length = strlen(address);
    if (length >= sizeof name.sun_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    memcpy(name.sun_path, address, length);
    if (address[0] == '@')
        name.sun_path[0] = '\0';
    const socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length);
    const int made = new_socket();
    if (made < 0)
        return -1;
    const struct sockaddr *const generic = (const struct sockaddr *)&name;
    const bool is_open = listens ? bind(made, generic, size) == 0 && listen(made, SOMAXCONN) == 0
                                 : connect(made, generic, size) == 0;
    return is_open ? made : close_and_fail(made, errno);
}

int socket_listen(const char *address)
{
    return open_socket(address, true);
}

int socket_connect(const char *address)
{
    const int made = open_socket(address, false);
    return made < 0 || socket_peer_is_this_user(made) ? made : close_and_fail(made, EACCES);
}

bool socket_peer_is_this_user(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

bool socket_send(int socket, const void *message, size_t size, int descriptor)
{
    union control_message control = {
        .header = {.cmsg_len = CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
    const struct msghdr header = {.msg_iov = &(struct iovec){(void *)message, size},
                                  .msg_iovlen = 1,
                                  .msg_control = descriptor < 0 ? NULL : &control,
                                  .msg_controllen = descriptor < 0 ? 0 : sizeof control};
    return sendmsg(socket, &header, MSG_NOSIGNAL | MSG_DONTWAIT) == (ssize_t)size;
}

bool socket_receive(int socket, void *message, size_t size, int *descriptor)
{
    union control_message control = {0};
    /* With room for just one descriptor, the kernel discards any others. */
    struct msghdr header = {.msg_iov = &(struct iovec){message, size},
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = CMSG_LEN(sizeof *descriptor)};
    const ssize_t got = TEMP_FAILURE_RETRY(recvmsg(socket, &header, MSG_CMSG_CLOEXEC));
    *descriptor = -1;
    if (got >= 0 && header.msg_controllen > 0 && control.header.cmsg_type == SCM_RIGHTS)
        memcpy(descriptor, CMSG_DATA(&control.header), sizeof *descriptor);
    if (got == (ssize_t)size && !(header.msg_flags & (MSG_TRUNC | MSG_CTRUNC)))
        return true;
    if (*descriptor >= 0)
        *descriptor = close_and_fail(*descriptor, EPROTO);
    return false;
}

int shared_memory_create(size_t size)
{
    /* The memory counts as a file, and going past the limit on those would raise SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < size) {
        errno = EFBIG;
        return -1;
    }
    const int made = memfd_create("shuntblas", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (made < 0 || (ftruncate(made, (off_t)size) == 0 &&
                     fcntl(made, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0))
        return made;
    return close_and_fail(made, errno);
}

void *shared_memory_map(int descriptor, size_t size)
{
    struct stat status;
    const int seals = fcntl(descriptor, F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(descriptor, &status) != 0 ||
        status.st_size != (off_t)size)
        return NULL;
    void *const memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory;
}
