#include "processes.h"

#include "support/tap.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 2000, PATIENCE_SECONDS = 20 };

/* Strings that end in a zero byte become lines. */
char *process_file(pid_t process, const char *name)
{
    char path[64], *text = NULL;
    size_t size = 0;
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    FILE *copy = open_memstream(&text, &size), *file = fopen(path, "re");
    require(copy != NULL, "memory");
    for (int byte; file && (byte = getc(file)) != EOF;)
        putc(byte ? byte : '\n', copy);
    if (file)
        fclose(file);
    fclose(copy);
    return text;
}

static bool file_contains(pid_t process, const char *name, const char *part)
{
    char *text = process_file(process, name);
    const bool found = strstr(text, part) != NULL;
    free(text);
    return found;
}

server_list find_servers(void)
{
    const char *own_file = getenv("TEST_LAYER_FILE");
    server_list found = {0};
    glob_t folders;
    require(own_file != NULL, "TEST_LAYER_FILE");
    require(glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &folders) == 0, "/proc");
    for (size_t i = 0; i < folders.gl_pathc && found.count < MOST_SERVERS; i++) {
        const pid_t process = (pid_t)strtol(folders.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        if (file_contains(process, "cmdline", "shuntblas\nserve\n") &&
            file_contains(process, "environ", own_file))
            found.ids[found.count++] = process;
    }
    globfree(&folders);
    return found;
}

pid_t the_server(void)
{
    const server_list servers = find_servers();
    require(servers.count == 1, "exactly one server");
    return servers.ids[0];
}

static bool becomes(bool any_server)
{
    for (const time_t end = time(NULL) + PATIENCE_SECONDS; time(NULL) < end;) {
        if ((find_servers().count > 0) == any_server)
            return true;
        usleep(POLL_MICROSECONDS);
    }
    return false;
}

void await_server(void)
{
    require(becomes(true), "a server");
}

bool servers_end(void)
{
    return becomes(false) || complain("a server is still running");
}

long process_status(pid_t process, const char *label)
{
    char *text = process_file(process, "status");
    const char *found = strstr(text, label);
    require(found != NULL, label);
    const long value = strtol(found + strlen(label), NULL, 10);
    free(text);
    return value;
}

long process_entries(pid_t process, const char *folder)
{
    char pattern[64];
    glob_t entries;
    snprintf(pattern, sizeof pattern, "/proc/%d/%s/*", process, folder);
    require(glob(pattern, GLOB_NOSORT, NULL, &entries) == 0, pattern);
    const long count = (long)entries.gl_pathc;
    globfree(&entries);
    return count;
}

bool process_maps(pid_t process, const char *name)
{
    return file_contains(process, "maps", name);
}

long other_threads(void)
{
    const long others = process_entries(getpid(), "task") - 1;
    return others - (others > 0 && process_maps(getpid(), "libtsan"));
}

double process_cpu_seconds(pid_t process)
{
    clockid_t clock;
    struct timespec used;
    require(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &used) == 0,
            "a process's clock");
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}
