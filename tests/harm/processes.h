/* What /proc shows of a scenario and its servers. */
#ifndef TESTS_HARM_PROCESSES_H
#define TESTS_HARM_PROCESSES_H

#include <stdbool.h>
#include <sys/types.h>

enum { MOST_SERVERS = 16 };

typedef struct {
    int count;
    pid_t ids[MOST_SERVERS];
} server_list;

/* The live servers that have inherited this scenario's TEST_LAYER_FILE, which no other run has. */
server_list find_servers(void);

/* Ends the program unless there is exactly one. */
pid_t the_server(void);

/* Waits until a server exists. */
void await_server(void);

/* Whether all servers end within the time that they may take to store their work. */
bool servers_end(void);

/* The text of /proc/PROCESS/NAME, which the caller frees. It is empty if the process has gone. */
char *process_file(pid_t process, const char *name);

/* The number after a label of the process's status, such as "Threads:". */
long process_status(pid_t process, const char *label);

/* The entries of a folder such as "fd". */
long process_entries(pid_t process, const char *folder);

/* Beside the main one, and that of ThreadSanitizer. */
long other_threads(void);

/* Whether the name of a file that the process has mapped contains this. */
bool process_maps(pid_t process, const char *name);

double process_cpu_seconds(pid_t process);

#endif
