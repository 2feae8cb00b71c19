/* switches.c - turning Mono's GC log on.
 *
 * MONO_LOG_DEST would take the runtime's warnings out of the program's output too, and stamps only whole
 * seconds, so the lines are caught as they are printed.
 */
#include "timeline/switch.h"

#define LEVEL "MONO_LOG_LEVEL"
#define MASK "MONO_LOG_MASK"

#define IN_MONO VMS_IF_EXPORTS("mono_gc_collect")
#define IS_LOGGING                                                                                           \
    { .test = VMS_VARIABLE, .name = LEVEL }
#define LEVEL_IS_NOT(level)                                                                                  \
    { .test = VMS_VARIABLE, .name = LEVEL, .text = (level), .negated = true }

static const struct vms_print prints[] = {
    {.printer = VMS_FPRINTF, .format = "%s%s%s\n", .text = "Mono: GC_"},
    {.printer = VMS_FPRINTF, .format = "%s%s%s\n", .text = "Mono: Warning: Degraded allocation"},
    {.printer = VMS_FPRINTF, .format = "%s%s%s\n", .text = "Mono: Warning: Repeated degraded allocation"},
    /* With MONO_LOG_HEADER. */
    {.printer = VMS_FPRINTF, .format = "%s level[%c] mono[%d]: %s", .text = "]: GC_"},
    {0},
};

#define MONO .name = "mono", .prints = prints, .stamped = true

const struct vms_switch vms_mono_switches[] = {
    /* One level serves every part of the mask, so raising it would add to the program's output. */
    {.name = "mono",
     .when = {IN_MONO, IS_LOGGING, LEVEL_IS_NOT("info"), LEVEL_IS_NOT("debug")},
     .why_left_alone = "A Mono was not captured: it logs no collections unless " LEVEL
                       " is info or debug. Unset that variable."},
    /* With a level and no mask, Mono logs everything. */
    {MONO, .when = {IN_MONO, IS_LOGGING, VMS_IF_UNSET(MASK)}, .users_own = true},
    {MONO, .when = {IN_MONO, IS_LOGGING, {.test = VMS_VARIABLE, .name = MASK, .text = "all"}},
     .users_own = true},
    {MONO, .when = {IN_MONO, IS_LOGGING, {.test = VMS_VARIABLE, .name = MASK, .text = "gc"}},
     .users_own = true},
    {MONO, .when = {IN_MONO, IS_LOGGING}, .settings = {{VMS_ON_LOOKUP, MASK, "gc", ","}}},
    /* A mask with no level prints nothing, and must not start to. */
    {MONO, .when = {IN_MONO},
     .settings = {{VMS_ON_LOOKUP, LEVEL, "debug", NULL}, {VMS_ON_LOOKUP, MASK, "gc", NULL}}},
    {0},
};
