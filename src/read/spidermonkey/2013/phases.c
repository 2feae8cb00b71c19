#include "read/spidermonkey/2013/phases.h"

#define PHASE(depth, name)                                                                                   \
    {                                                                                                        \
        depth, {                                                                                             \
            name, sizeof(name) - 1                                                                           \
        }                                                                                                    \
    }

/* Spelt as the engine spelt them. */
static const struct phase {
    size_t depth;
    struct vms_span name;
} phases[] = {
    PHASE(0, "Begin Callback"),
    PHASE(0, "Wait Background Thread"),
    PHASE(0, "Mark Discard Code"),
    PHASE(0, "Purge"),
    PHASE(0, "Mark"),
    PHASE(1, "Mark Roots"),
    PHASE(2, "Mark Types"),
    PHASE(1, "Mark Delayed"),
    PHASE(0, "Sweep"),
    PHASE(1, "Mark During Sweeping"),
    PHASE(2, "Mark Types During Sweeping"),
    PHASE(2, "Mark Delayed During Sweeping"),
    PHASE(2, "Mark Incoming Black Pointers"),
    PHASE(2, "Mark Weak"),
    PHASE(2, "Mark Incoming Gray Pointers"),
    PHASE(2, "Mark Gray"),
    PHASE(2, "Mark Gray and Weak"),
    PHASE(1, "Finalize Start Callback"),
    PHASE(1, "Sweep Atoms"),
    PHASE(1, "Sweep Compartments"),
    PHASE(2, "Sweep Discard Code"),
    PHASE(2, "Sweep Tables"),
    PHASE(3, "Sweep Cross Compartment Wrappers"),
    PHASE(3, "Sweep Base Shapes"),
    PHASE(3, "Sweep Intital Shapes"),
    PHASE(3, "Sweep Type Objects"),
    PHASE(3, "Sweep Breakpoints"),
    PHASE(3, "Sweep Regexps"),
    PHASE(2, "Discard Analysis"),
    PHASE(3, "Discard TI"),
    PHASE(3, "Free TI Arena"),
    PHASE(3, "Sweep Types"),
    PHASE(3, "Clear Script Analysis"),
    PHASE(1, "Sweep Object"),
    PHASE(1, "Sweep String"),
    PHASE(1, "Sweep Script"),
    PHASE(1, "Sweep Shape"),
    PHASE(1, "Sweep Ion code"),
    PHASE(1, "Finalize End Callback"),
    PHASE(1, "Deallocate"),
    PHASE(0, "End Callback"),
};

static bool is_spelt(struct vms_span text, struct vms_span name) {
    if (text.len != name.len)
        return false;
    for (size_t i = 0; i < text.len; i++)
        if (text.at[i] == '_' ? name.at[i] != ' ' : (text.at[i] | 0x20) != (name.at[i] | 0x20))
            return false;
    return true;
}

void vms_moz_add_2013_phase(struct vms_moz_cycle *cycle, struct vms_span name, int64_t ns, bool all,
                            struct vms_sink *out) {
    vms_moz_last_slice(cycle)->parts_ns[vms_moz_part_of(name)] = ns;
    if (!all || ns <= 0)
        return;
    for (size_t i = 0; i < VMS_COUNT(phases); i++) {
        if (is_spelt(name, phases[i].name)) {
            vms_moz_add_phase(cycle, phases[i].depth, phases[i].name, ns, out);
            return;
        }
    }
    /* The releases around this one added steps to sweeping, such as "Sweep JIT code". */
    vms_moz_add_phase(cycle, vms_starts_with(name, "Sweep ") || vms_starts_with(name, "sweep_"), name, ns,
                      out);
}
