#include "analyse/doubts.h"

#include "analyse/analysis.h"
#include "analyse/rules/rule.h"

#include <signal.h>

static void doubt(struct vms_blind_spot *spot, enum vms_sight sight, const char *reason) {
    if (sight > spot->sight)
        *spot = (struct vms_blind_spot){sight, reason, ""};
}

static void warn(struct vms_analysis *analysis, const char *warning) {
    analysis->arena.failed |= !VMS_PUSH(analysis->doubts.warnings, warning);
}

static void worsen(struct vms_doubts *doubts, enum vms_fate fate) {
    doubts->fate = fate > doubts->fate ? fate : doubts->fate;
}

static void doubt_run(struct vms_analysis *analysis, const struct vms_run *run) {
    struct vms_doubts *doubts = &analysis->doubts;
    struct vms_arena *arena = &analysis->arena;
    enum vms_fate fate = vms_fate_of(run->exit_status, run->signal);
    worsen(doubts, fate);
    doubts->has_uncaptured |= run->has_uncaptured;
    if (fate <= VMS_FATE_FINISHED)
        return;
    const char *ending =
        vms_arena_printf(arena, "the command %s", vms_fate_words(run->exit_status, run->signal, arena));
    warn(analysis, vms_arena_printf(arena, "%s: %s, and may not have done all its work",
                                    analysis->timeline->files.items[run->file].path, ending));
    if (fate == VMS_FATE_CRASHED && !doubts->first_death)
        doubts->first_death = ending;
    if (fate == VMS_FATE_STOPPED)
        return;
    doubt(&doubts->of_logs, VMS_PARTLY_IN_SIGHT,
          "The command failed, so this may cover only a part of its work.");
    doubt(&doubts->of_runs, VMS_OUT_OF_SIGHT, "The command failed, so its time and memory prove nothing.");
}

static bool is_the_program(const struct vms_analysis *analysis, const struct vms_observed *process) {
    if (!analysis->main)
        return analysis->timeline->processes.count == 1;
    const struct vms_observed *own = analysis->main->stream->observed;
    return own && own->pid == process->pid && own->started.ns == process->started.ns;
}

/* A script may well end its server with SIGKILL, and a pipeline hides the status of a linter that found
 * faults. So these are not crashes, and only a run that has more of them than another has gone wrong. A
 * helper that exits with a status other than 0 is too common to count at all. */
static bool is_lost(const struct vms_analysis *analysis, const struct vms_observed *process,
                    bool command_finished) {
    if (process->death.flags)
        return false;
    return vms_signal_of(process->exit_status, process->signal) == SIGKILL ||
           (command_finished && vms_fate_of_process(process) == VMS_FATE_FAILED &&
            is_the_program(analysis, process));
}

static void doubt_process(struct vms_analysis *analysis, const struct vms_observed *process,
                          bool command_finished) {
    struct vms_doubts *doubts = &analysis->doubts;
    struct vms_arena *arena = &analysis->arena;
    bool died = vms_fate_of_process(process) == VMS_FATE_CRASHED || process->death.flags;
    bool lost = is_lost(analysis, process, command_finished);
    doubts->losses.seen += lost;
    doubts->losses.possible += lost || vms_fate_of_process(process) == VMS_FATE_UNKNOWN;
    if (!lost && !died)
        return;
    if (!lost)
        worsen(doubts, VMS_FATE_CRASHED);
    const char *ending =
        vms_arena_printf(arena, "process %lld %s", (long long)process->pid,
                         process->death.flags ? "ran out of memory"
                                              : vms_fate_words(process->exit_status, process->signal, arena));
    doubts->first_loss = doubts->first_loss ? doubts->first_loss : ending;
    if (died && !(lost && command_finished) && !doubts->first_death)
        doubts->first_death = ending;
    if (doubts->of_logs.sight)
        return;
    warn(analysis, ending);
    doubt(&doubts->of_logs, VMS_PARTLY_IN_SIGHT,
          died ? "A process died, so this may cover only a part of the work."
               : "A process failed, so this may cover only a part of the work.");
    doubt(&doubts->of_runs, VMS_PARTLY_IN_SIGHT, doubts->of_logs.reason);
}

/* The first stream's finding of the topic, or NULL. */
static const struct vms_finding *find(const struct vms_analysis *analysis, enum vms_topic topic) {
    for (size_t i = 0; i < analysis->stream_count; i++)
        for (size_t k = 0; k < analysis->diagnoses[i].count; k++)
            if (analysis->diagnoses[i].findings[k].topic == topic)
                return &analysis->diagnoses[i].findings[k];
    return NULL;
}

/* A bare log shows one bad ending: running out of memory. */
static void doubt_ending(struct vms_analysis *analysis) {
    struct vms_doubts *doubts = &analysis->doubts;
    const struct vms_finding *death = find(analysis, VMS_RAN_OUT);
    if (!death)
        return;
    worsen(doubts, VMS_FATE_CRASHED);
    if (doubts->of_logs.sight)
        return;
    warn(analysis, vms_arena_printf(&analysis->arena, "%s ran out of memory (%s)", death->stream->name,
                                    death->mark_count
                                        ? vms_format_place(analysis->timeline, death->marks[0]->place).text
                                        : "its heap dump says so"));
    doubt(&doubts->of_logs, VMS_PARTLY_IN_SIGHT,
          "A process ran out of memory, so this may cover only a part of its work.");
}

static void doubt_topic(struct vms_analysis *analysis, enum vms_topic topic, struct vms_blind_spot spot) {
    struct vms_blind_spot *spots = analysis->doubts.of_topics;
    if (find(analysis, topic))
        return;
    spots[topic] = spot;
    if (spot.sight > spots[VMS_NO_TOPIC].sight)
        spots[VMS_NO_TOPIC] = spot;
}

/* A stream takes over its process's findings only if it is sure to be that process's, and if they outweigh
 * its log (blame.c). The others still rule out an all-clear. The ages of samples are too weak even for that.
 */
static void doubt_by_heap(struct vms_analysis *analysis, const struct vms_heap_analysis *heap) {
    if (heap->end == VMS_DUMPED_AT_END)
        doubt_topic(analysis, VMS_RAN_OUT,
                    (struct vms_blind_spot){VMS_OUT_OF_SIGHT,
                                            "A heap dump was written on running out of memory, and no log "
                                            "here is known to be of its process.",
                                            "Give it with that process's log alone, or to `vmscope heap`."});
    if (heap->basis < VMS_GROWTH_BY_TWO || analysis->goal.is_time)
        return;
    for (size_t i = 0; i < heap->findings.count; i++)
        if (heap->findings.items[i].severity == VMS_WARNING)
            doubt_topic(
                analysis, heap->findings.items[i].topic,
                (struct vms_blind_spot){
                    VMS_PARTLY_IN_SIGHT,
                    "Memory grew between the heap's dumps or profiles, though the log does not show it.",
                    "`vmscope heap` says what grew."});
}

static void withdraw(struct vms_verdict *verdict, const char *headline) {
    if (verdict->outcome == VMS_HEALTHY)
        *verdict = (struct vms_verdict){VMS_CANNOT_TELL, headline, verdict->detail};
}

void vms_tell_of_unread(struct vms_verdict *verdict, const char *unread, struct vms_arena *arena) {
    if (!unread)
        return;
    withdraw(verdict, "Nothing serious shows, but some of the input could not be read.");
    vms_append(arena, &verdict->detail, " This leaves out what could not be read: %s.", unread);
}

static void temper_verdicts(struct vms_analysis *analysis) {
    const struct vms_timeline *timeline = analysis->timeline;
    const struct vms_doubts *doubts = &analysis->doubts;
    struct vms_verdict *verdict = &analysis->diagnosis.verdict;
    struct vms_arena *arena = &analysis->arena;
    /* The death may lie outside the time that was asked for. */
    bool is_narrowed = timeline->runs.count && timeline->runs.items->is_cut;
    if (doubts->first_death && !is_narrowed)
        withdraw(verdict,
                 vms_arena_printf(arena, "Nothing serious shows, but %s, and the logs cannot show why.",
                                  doubts->first_death));
    if (doubts->has_uncaptured)
        withdraw(verdict, "Nothing serious shows, but one of the processes was not captured.");
    struct vms_blind_spot of_heap = doubts->of_topics[VMS_NO_TOPIC];
    if (of_heap.sight) {
        withdraw(verdict, "The log shows nothing serious, but the heap's dumps or profiles do.");
        vms_append(arena, &verdict->detail, " %s %s", of_heap.reason, of_heap.remedy);
    }
    vms_tell_of_unread(verdict, timeline->unread, arena);
    /* What could not be read may be any stream's. */
    for (size_t i = 0; i < analysis->stream_count; i++)
        vms_tell_of_unread(&analysis->diagnoses[i].verdict, timeline->unread, arena);
    if (analysis->stream_count == 1)
        analysis->diagnoses->verdict = *verdict;
}

void vms_weigh_doubts(struct vms_analysis *analysis) {
    const struct vms_timeline *timeline = analysis->timeline;
    struct vms_doubts *doubts = &analysis->doubts;
    for (size_t i = 0; i < timeline->runs.count; i++)
        doubt_run(analysis, &timeline->runs.items[i]);
    bool command_finished = doubts->fate == VMS_FATE_FINISHED;
    for (size_t i = 0; i < timeline->processes.count; i++)
        doubt_process(analysis, &timeline->processes.items[i].observed, command_finished);
    doubt_ending(analysis);
    for (size_t i = 0; analysis->heap && i < analysis->heap->process_count; i++)
        doubt_by_heap(analysis, vms_heap_process(analysis->heap, i));
    if (timeline->damaged)
        doubt(&doubts->of_logs, VMS_PARTLY_IN_SIGHT,
              "Damaged records were skipped, and this leaves them out.");
    if (doubts->has_uncaptured)
        doubt(&doubts->of_logs, VMS_OUT_OF_SIGHT, "A process was not captured, and may break this budget.");
    doubts->unread = timeline->unread;
    for (size_t i = 0; !doubts->unread && i < timeline->streams.count; i++)
        if (timeline->streams.items[i]->is_patchy)
            doubts->unread = vms_arena_printf(&analysis->arena, "many records of %s are missing or damaged",
                                              timeline->streams.items[i]->name);
    if (doubts->unread)
        doubt(&doubts->of_logs, VMS_OUT_OF_SIGHT,
              vms_arena_printf(&analysis->arena,
                               "Some of the input could not be read, and may break this budget: %s.",
                               doubts->unread));
    temper_verdicts(analysis);
}
