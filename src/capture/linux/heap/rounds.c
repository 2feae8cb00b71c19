#include "capture/linux/heap/rounds.h"

#include "base/stamp.h"
#include "capture/linux/heap/room.h"
#include "capture/linux/proc.h"
#include "read/run/heap_files.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Most programs have loaded their code by then, and ten seconds still leave room for three rounds. */
#define WARM_UP_NS (1500 * VMS_MS)
/* A process that ends sooner and holds less is taken for a helper, and is not dumped. */
#define SMALL_HEAP_BYTES (16 * VMS_MB)
#define CLEAR_GAIN_BYTES (2 * VMS_MB)
/* A heap that lost less than this has not lost a leak that would be reported. */
#define CLEAR_LOSS_BYTES (128 * VMS_KB)
/* A signal, the exit that it leads to and an error on the way are one ending. */
#define ONE_ENDING_NS VMS_SECOND

enum {
    /* The program works this many times as long as a round took before the next routine one. The second comes
     * sooner: the first may have met a cache that was still filling. */
    REST_FACTOR = 3,
    /* V8 gives up after a few collections that leave the heap fuller than this, and a dump makes some. */
    FULLEST_PERCENT = 78,
    /* The last of so many parts of the allocation since the round before is recent. A queue holds only recent
     * objects if its consumer keeps up with five in six. */
    PARTS_BETWEEN_ROUNDS = 3,
};

int64_t vms_rounds_clock_ns(void) {
    struct vms_small_file file;
    return vms_monotonic_ns() - vms_or(vms_number_at(vms_read_small(&file, "/proc/self/schedstat"), 1), 0);
}

bool vms_rounds_start(struct vms_rounds *rounds, const struct vms_dump_kind *kind) {
    const char *links = vms_variable(environ, VMS_CAPTURE_VARIABLE);
    if (!links || strlen(links) > VMS_CAPTURE_FOLDER_MAX)
        return false;
    rounds->kind = kind;
    rounds->folder = vms_logs_folder(links);
    rounds->started_ns = vms_monotonic_ns();
    rounds->warm_ns = vms_rounds_clock_ns() + WARM_UP_NS;
    return true;
}

static int64_t age_ns(const struct vms_rounds *rounds) {
    return vms_monotonic_ns() - rounds->started_ns;
}

/* A process that has done little but start another and wait is a launcher. */
static bool is_launcher(const struct vms_rounds *rounds) {
    siginfo_t child = {0};
    return rounds->worked_ns < WARM_UP_NS && waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

bool vms_rounds_await_first(const struct vms_rounds *rounds) {
    return !rounds->begun && vms_rounds_clock_ns() >= rounds->warm_ns && !is_launcher(rounds);
}

/* A heap that is filling is dumped at a quarter of its limit, and then each time that it has used up a third
 * of the room that was left. */
static bool is_filling(const struct vms_rounds *rounds, int64_t heap_bytes, int64_t limit_bytes) {
    if (heap_bytes > limit_bytes / 100 * FULLEST_PERCENT)
        return false;
    if (!rounds->kept_count)
        return heap_bytes >= limit_bytes / 4;
    int64_t before = rounds->kept[rounds->kept_count - 1].heap_bytes;
    return heap_bytes - before >= (limit_bytes - before) / 3;
}

/* So little work lies between them that a leak would seem to have stopped. */
static bool is_close(int64_t worked_ns, int64_t earlier_worked_ns) {
    return worked_ns * 2 < earlier_worked_ns * 3 || worked_ns == earlier_worked_ns;
}

static bool is_due(const struct vms_rounds *rounds, enum vms_occasion occasion, int64_t heap_bytes,
                   int64_t limit_bytes) {
    int64_t since_ns = rounds->worked_ns - rounds->last_worked_ns;
    if (occasion == VMS_AT_FULL_COLLECTION)
        return is_filling(rounds, heap_bytes, limit_bytes);
    if (occasion == VMS_AT_OUT_OF_MEMORY)
        return true;
    if (occasion == VMS_AT_TICK && rounds->begun)
        return since_ns >= WARM_UP_NS && since_ns >= rounds->last_worked_ns &&
               since_ns >= (rounds->begun > 1 ? REST_FACTOR : 1) * rounds->last_cost_ns;
    if (occasion == VMS_AT_TICK)
        return vms_rounds_await_first(rounds);
    if (!rounds->begun)
        return heap_bytes + rounds->outside_bytes >= SMALL_HEAP_BYTES;
    if (rounds->last_occasion >= VMS_AT_OUT_OF_MEMORY && since_ns < ONE_ENDING_NS)
        return false;
    bool is_soon = is_close(rounds->worked_ns, rounds->last_worked_ns);
    /* It would replace the round that was taken before the program began to shut down. */
    if (rounds->last_occasion == VMS_AT_SIGNAL && is_soon)
        return false;
    return occasion != VMS_AT_FINISH || rounds->kept_count < 2 || !is_soon;
}

static struct vms_capture_path path_of(const struct vms_rounds *rounds, int number, const char *suffix) {
    struct vms_capture_path path;
    snprintf(path.text, sizeof path.text, "%.*s/" VMS_HEAP_FILE_PREFIX "%ld-round%d%s",
             VMS_CAPTURE_FOLDER_MAX + 8, rounds->folder.text, (long)getpid(), number, suffix);
    return path;
}

/* Processes dump one at a time, since each judges the room as if it were alone. Fails once the run is over.
 */
static bool take_turn(struct vms_rounds *rounds, bool may_wait) {
    rounds->lock = open(rounds->folder.text, O_RDONLY | O_CLOEXEC);
    if (rounds->lock < 0)
        return false;
    if (flock(rounds->lock, may_wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    close(rounds->lock);
    return false;
}

bool vms_round_begin(struct vms_rounds *rounds, enum vms_occasion occasion, int64_t heap_bytes,
                     int64_t limit_bytes) {
    if (!is_due(rounds, occasion, heap_bytes, limit_bytes) || !take_turn(rounds, occasion != VMS_AT_TICK))
        return false;
    rounds->began_ns = vms_rounds_clock_ns();
    rounds->last_occasion = occasion;
    rounds->last_worked_ns = rounds->worked_ns;
    rounds->begun++;
    rounds->is_in_round = true;
    rounds->dump.text[0] = rounds->why_no_dump[0] = '\0';
    return true;
}

int64_t vms_round_count_samples(struct vms_rounds *rounds, int64_t samples) {
    int before = rounds->kept_count - 1;
    while (before > 0 && is_close(rounds->last_worked_ns, rounds->kept[before].worked_ns))
        before--;
    rounds->samples = samples;
    return samples - (samples - (before < 0 ? 0 : rounds->kept[before].samples)) / PARTS_BETWEEN_ROUNDS;
}

void vms_round_find_room(struct vms_rounds *rounds, int64_t memory_bytes, int64_t file_bytes) {
    if (vms_has_room(rounds->folder.text, memory_bytes, file_bytes, rounds->why_no_dump,
                     sizeof rounds->why_no_dump))
        rounds->dump = path_of(rounds, rounds->begun, VMS_UNFINISHED_SUFFIX);
}

/* docs/run-heap.md gives the format. Round 0 is the profile of all that was allocated. */
static void save_profile(const struct vms_rounds *rounds, int number, const struct vms_call_tree *tree) {
    enum vms_tree_weight weight = number ? VMS_LIVE_BYTES : VMS_ALLOCATED_BYTES;
    struct vms_capture_path unfinished = path_of(rounds, 0, VMS_UNFINISHED_SUFFIX);
    int descriptor = open(unfinished.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    FILE *out = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (!out)
        return;
    struct vms_json_writer json = {.out = out};
    vms_json_begin_object(&json, NULL);
    vms_json_begin_object(&json, "vmscope");
    vms_json_put_text(&json, "runtime", rounds->kind->runtime);
    vms_json_put_text(&json, "holds", !tree ? "nothing" : number ? "live" : "allocated");
    vms_json_put_ms(&json, "duration_ms", age_ns(rounds));
    vms_json_put_int(&json, "unplaced_bytes", tree ? tree->unplaced_bytes[weight] : 0);
    vms_json_put_text(&json, "why_no_dump", number && rounds->why_no_dump[0] ? rounds->why_no_dump : NULL);
    vms_json_put_int(&json, "workers", number ? 0 : rounds->workers);
    vms_json_end_object(&json);
    vms_call_tree_write(tree ? tree : &(struct vms_call_tree){0}, weight, &json);
    vms_json_end_object(&json);
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed || rename(unfinished.text, path_of(rounds, number, ".heapprofile").text))
        unlink(unfinished.text);
}

void vms_rounds_save_allocated(const struct vms_rounds *rounds, const struct vms_call_tree *tree) {
    if (tree && tree->nodes.count)
        save_profile(rounds, 0, tree);
}

static void forget(struct vms_rounds *rounds, int index) {
    unlink(path_of(rounds, rounds->kept[index].number, rounds->kind->suffix).text);
    unlink(path_of(rounds, rounds->kept[index].number, ".heapprofile").text);
    VMS_REMOVE(rounds->kept, rounds->kept_count, index);
}

/* A fresh round takes the place of the newest if it is too close to that, and otherwise of the oldest if
 * there are enough; -1 for neither. A heap that is filling grows between any two, and two that differ show
 * more than one does. */
static int round_to_forget(const struct vms_rounds *rounds, const struct vms_round *fresh) {
    int newest = rounds->kept_count - 1;
    if (newest >= 0 && is_close(fresh->worked_ns, rounds->kept[newest].worked_ns) &&
        fresh->occasion != VMS_AT_FULL_COLLECTION &&
        (newest > 0 || fresh->held_bytes - rounds->kept[newest].held_bytes < CLEAR_GAIN_BYTES))
        return newest;
    return rounds->kept_count == VMS_KEPT_ROUNDS ? 0 : -1;
}

static void keep(struct vms_rounds *rounds, struct vms_round round, const struct vms_call_tree *tree) {
    int index = round_to_forget(rounds, &round);
    if (index >= 0) {
        if (!round.file_bytes && rounds->kept[index].file_bytes) {
            /* The dumps stay with their profiles, and the reason for having no later one goes beside them. */
            save_profile(rounds, VMS_UNDUMPED_ROUND, NULL);
            return;
        }
        forget(rounds, index);
    }
    unlink(path_of(rounds, VMS_UNDUMPED_ROUND, ".heapprofile").text);
    if (round.file_bytes)
        rename(rounds->dump.text, path_of(rounds, round.number, rounds->kind->suffix).text);
    if (tree || rounds->why_no_dump[0])
        save_profile(rounds, round.number, tree);
    rounds->kept[rounds->kept_count++] = round;
}

/* A heap that shrank as the program was ending has lost what the program held while it ran. */
static bool follows_clean_up(const struct vms_rounds *rounds, const struct vms_round *fresh) {
    if (!rounds->kept_count)
        return false;
    const struct vms_round *newest = &rounds->kept[rounds->kept_count - 1];
    return (fresh->occasion >= VMS_AT_EXIT || newest->occasion == VMS_AT_SIGNAL) &&
           newest->held_bytes - fresh->held_bytes >= CLEAR_LOSS_BYTES;
}

void vms_round_end(struct vms_rounds *rounds, int64_t heap_bytes, const char *failure,
                   const struct vms_call_tree *tree) {
    struct vms_round round = {.number = rounds->begun,
                              .occasion = rounds->last_occasion,
                              .worked_ns = rounds->last_worked_ns,
                              .heap_bytes = heap_bytes,
                              .held_bytes = heap_bytes + rounds->outside_bytes,
                              .samples = rounds->samples};
    struct stat file;
    if (!failure && stat(rounds->dump.text, &file) == 0)
        round.file_bytes = file.st_size;
    if (!round.file_bytes && !rounds->why_no_dump[0])
        snprintf(rounds->why_no_dump, sizeof rounds->why_no_dump, "%s",
                 failure ? failure : "the runtime wrote nothing");
    if (!follows_clean_up(rounds, &round))
        keep(rounds, round, tree);
    vms_rounds_save_allocated(rounds, tree);
    vms_round_close(rounds);
}

void vms_round_close(struct vms_rounds *rounds) {
    if (!rounds->is_in_round)
        return;
    rounds->is_in_round = false;
    unlink(rounds->dump.text);
    malloc_trim(0); /* Or what the dump needed would stay in the program's RSS. */
    close(rounds->lock);
    rounds->last_cost_ns = vms_rounds_clock_ns() - rounds->began_ns;
}
