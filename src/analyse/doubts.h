/* doubts.h - what casts doubt on a whole input: a part that could not be read, a program that ended badly,
 * or dumps that show what the logs do not. The verdict, `check`, `compare` and `tune` all go by this. */
#ifndef VMS_ANALYSE_DOUBTS_H
#define VMS_ANALYSE_DOUBTS_H

#include "analyse/fate.h"
#include "analyse/sight.h"

struct vms_analysis;

struct vms_doubts {
    struct vms_blind_spot of_logs, of_runs; /* The second is for figures of the whole command. */
    /* Findings that dumps or profiles make, and no stream has. VMS_NO_TOPIC has the worst of them. */
    struct vms_blind_spot of_topics[VMS_TOPIC_COUNT];
    VMS_ARRAY(const char *) warnings; /* How its programs ended, where that was not well. */

    const char *unread;  /* As in vms_timeline; or that a stream is patchy. */
    bool has_uncaptured; /* `run` had to leave a process alone. */

    /* Of the command, going by its processes too. Running out of memory counts as a crash. */
    enum vms_fate fate;
    struct vms_losses losses;
    const char
        *first_loss; /* "process 12 was killed by signal 9", of one that is lost or crashed; or NULL. */
    const char *first_death; /* The same, of a process or the command, but never a mere status; or NULL. */
};

/* Sets the analysis's doubts, and takes back any all-clear that they put in question. Its diagnoses must be
 * done. The arena's `failed` tells of no memory. */
void vms_weigh_doubts(struct vms_analysis *analysis);

/* Makes a verdict name the input that could not be read (vms_timeline.unread), if there is any. */
void vms_tell_of_unread(struct vms_verdict *verdict, const char *unread, struct vms_arena *arena);

#endif
