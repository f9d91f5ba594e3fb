#include "tool/tune/journal.h"

#include "base/files.h"
#include "base/hash.h"
#include "config.h"
#include "tool/command.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t seal_of(const struct entry *entry)
{
    return hash_bytes(hash_text(0, PACKAGE_VERSION), entry, offsetof(struct entry, seal));
}

struct note *journal_find(const struct journal *journal, uint64_t trial_key)
{
    for (int i = 0; i < journal->count; i++)
        if (journal->notes[i].entry.trial_key == trial_key)
            return &journal->notes[i];
    return NULL;
}

enum ending journal_verdict(const struct journal *journal, uint64_t candidate_key)
{
    enum ending verdict = ENDED_WELL;
    for (int i = 0; candidate_key && i < journal->count; i++) {
        const struct entry *const entry = &journal->notes[i].entry;
        if (entry->candidate_key == candidate_key && (verdict = entry->result.ending) == ENDED_WELL)
            break;
    }
    return verdict;
}

static void remember(struct journal *journal, struct note note)
{
    struct note *place = journal_find(journal, note.entry.trial_key);
    if (!place) {
        journal->notes =
            allocated(reallocarray(journal->notes, (size_t)journal->count + 1, sizeof note));
        place = &journal->notes[journal->count++];
    }
    *place = note;
}

static void give_file_up(struct journal *journal, const char *cause)
{
    complain("cannot keep a journal%s%s: %s; an interrupted run will start afresh",
             journal->path ? " in " : "", journal->path ? journal->path : "", cause);
    if (journal->descriptor >= 0)
        close(journal->descriptor);
    journal->descriptor = -1;
}

static char *path_for(const struct traits *traits)
{
    const struct identity *const device = &traits->identity;
    const uint64_t key = hash_text(
        hash_text(hash_text((uint64_t)device->compute_units, device->platform), device->name),
        traits->driver);
    char name[64];
    snprintf(name, sizeof name, "journal-%016" PRIx64, key);
    return file_in_user_folder(CACHE_FOLDER, name);
}

/* Keeps the entries before the first that is damaged. */
static bool read_entries(struct journal *journal)
{
    struct entry entry;
    off_t whole = 0;
    for (; read(journal->descriptor, &entry, sizeof entry) == sizeof entry &&
           entry.seal == seal_of(&entry);
         whole += (off_t)sizeof entry)
        remember(journal, (struct note){entry, false});
    return ftruncate(journal->descriptor, whole) == 0;
}

void journal_open(struct journal *journal, const struct traits *traits)
{
    *journal = (struct journal){.path = path_for(traits), .descriptor = -1};
    if (!journal->path) {
        give_file_up(journal, "there is no home folder");
        return;
    }
    if (access(journal->path, F_OK) == 0 || file_replace(journal->path, "", 0, true))
        journal->descriptor = open(journal->path, O_RDWR | O_APPEND | O_CLOEXEC);
    /* Unlike flock, this lock does not pass to the worker, which may outlive us in a driver. */
    if (journal->descriptor >= 0 && lockf(journal->descriptor, F_TLOCK, 0) != 0 &&
        (errno == EAGAIN || errno == EACCES))
        quit(EXIT_FAILURE, "another run is tuning %s", traits->identity.name);
    if (journal->descriptor < 0 || !read_entries(journal))
        give_file_up(journal, strerror(errno));
}

void journal_add(struct journal *journal, struct entry entry)
{
    entry.seal = seal_of(&entry);
    remember(journal, (struct note){entry, true});
    if (journal->descriptor >= 0 &&
        !(file_write_quietly(journal->descriptor, &entry, sizeof entry) &&
          fdatasync(journal->descriptor) == 0))
        give_file_up(journal, strerror(errno));
}

void journal_remove(struct journal *journal)
{
    if (journal->path)
        unlink(journal->path);
    if (journal->descriptor >= 0)
        close(journal->descriptor);
    free(journal->path);
    free(journal->notes);
    *journal = (struct journal){.descriptor = -1};
}
