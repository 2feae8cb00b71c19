/* sieve.h - takes a runtime's records out of a stream that it shares with the program.
 *
 * A record is written a word at a time, and the program's other threads write in between. Where each write
 * arrives whole the two are told apart exactly. On a terminal writes run together, and the program's text is
 * taken to reach to the end of its line.
 */
#ifndef VMS_CAPTURE_SIEVE_H
#define VMS_CAPTURE_SIEVE_H

#include "base/span.h"

/* Set all but `held`. Every byte goes to one of the two functions, once. */
struct vms_sieve {
    const char *const *shapes; /* As in struct vms_sifting. */
    bool whole_writes;
    void (*record)(void *context, struct vms_span line);
    void (*pass)(void *context, struct vms_span bytes);
    void *context;

    char held[512];
    size_t held_count;
};

void vms_sieve_feed(struct vms_sieve *sieve, struct vms_span bytes);

/* Whether the bytes held may yet be the program's own. Flush them if nothing follows soon. */
bool vms_sieve_is_unsure(const struct vms_sieve *sieve);

/* Gives up waiting for the rest of a record. */
void vms_sieve_flush(struct vms_sieve *sieve);

#endif
