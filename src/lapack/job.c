#include "lapack/job.h"

#include "base/arithmetic.h"
#include "lapack/backup.h"
#include "lapack/meeting.h"
#include "lapack/screen.h"

#include <float.h>

/* The words of STATUS in meeting.cl. */
struct status {
    uint32_t arrivals, is_unusual;
};

#define TIMED_OUT UINT32_C(0x80000000)

struct job job_begin(struct device *device)
{
    device_begin(device);
    const struct job job = {.device = device,
                            .choice = lapack_choice(device),
                            .status = device_allocate_integers(device, 2),
                            .is_checked = true};
    device_write(device, job.status, &(struct status){0, 0});
    return job;
}

/* Some columns of a matrix, cut down to the rows that hold stored elements. */
struct strip {
    struct view host;
    struct device_matrix device;
};

/* Kernels can start on the first strips while later ones move, and sixteen strips move only a
   sixteenth more than a triangle. */
static int64_t strip_width(const struct job *job, const struct view *view)
{
    return round_up(divide_up(larger(range_length(view->cols), 1), 16), job->choice.block);
}

static struct strip strip_at(struct view host, struct device_matrix matrix, int64_t col,
                             int64_t width)
{
    struct view part = host;
    part.cols = range_piece(host.cols, width, col / width);
    part.rows =
        range_overlap(host.rows, (struct range){host.stored == LOWER ? part.cols.begin : 0,
                                                host.stored == UPPER ? part.cols.end : INT64_MAX});
    return (struct strip){part, device_block(matrix, part.rows.begin - host.rows.begin, col,
                                             range_length(part.rows), range_length(part.cols))};
}

void job_upload(struct job *job, struct device_matrix to, struct view from)
{
    const struct screen screen = lapack_screen(job->device, to.precision);
    const int64_t width = strip_width(job, &from);
    for (int64_t col = 0; col < to.cols; col += width) {
        const struct strip strip = strip_at(from, to, col, width);
        device_upload(job->device, strip.device, strip.host, screen);
    }
}

void job_set_aside(struct job *job, struct view array)
{
    if (!device_is_going(job->device))
        return;
    struct backup *const backup = backup_begin(array);
    if (backup) {
        job->backups[job->backup_count++] = backup;
        return;
    }
    job->is_short_of_memory = true;
    device_decline(job->device);
}

bool job_check(struct job *job)
{
    struct status status = {0, 0};
    if (!job->is_checked && device_read(job->device, &status, job->status)) {
        if (status.arrivals & TIMED_OUT)
            meeting_forbid(job->device);
        if (status.arrivals & TIMED_OUT || status.is_unusual)
            device_decline(job->device);
    }
    job->is_checked = true;
    return device_is_going(job->device);
}

static void download(struct job *job, struct view to, struct device_matrix from,
                     struct screen screen)
{
    if (!job_check(job))
        return;
    for (int i = 0; i < job->backup_count; i++)
        backup_finish(job->backups[i]);
    if (!job->has_downloads)
        job->earlier_columns = device_merged_columns(job->device);
    job->has_downloads = true;
    const struct merge_rule rule = {
        .alpha = SCALAR_ONE, .screen = screen, .streaming = device_should_stream(&to)};
    const int64_t width = strip_width(job, &to);
    for (int64_t col = 0; col < from.cols; col += width) {
        const struct strip strip = strip_at(to, from, col, width);
        device_merge(job->device, strip.host, strip.device, &rule);
    }
}

void job_download(struct job *job, struct view to, struct device_matrix from)
{
    download(job, to, from, (struct screen){.most = DBL_MAX});
}

void job_download_finite(struct job *job, struct view to, struct device_matrix from)
{
    download(job, to, from, (struct screen){0});
}

int64_t job_columns(const struct job *job)
{
    return job->has_downloads ? device_merged_columns(job->device) - job->earlier_columns : 0;
}

enum outcome job_end(struct job *job)
{
    job_check(job);
    const enum outcome outcome = device_end(job->device);
    for (int i = 0; i < job->backup_count; i++) {
        if (outcome != OUTCOME_DONE && job->has_downloads)
            backup_restore(job->backups[i]);
        backup_end(job->backups[i]);
    }
    return job->is_short_of_memory ? outcome_worse(outcome, OUTCOME_SHORT_OF_MEMORY) : outcome;
}

bool elements_fit(const struct device *device, enum precision precision, int64_t total,
                  int64_t largest)
{
    const int64_t size = element_bytes(precision);
    return total <= device_budget(device) / size && largest <= device_largest_matrix(device) / size;
}
