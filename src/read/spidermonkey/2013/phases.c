#include "read/spidermonkey/2013/phases.h"

/* Spelt as the engine spelt them. */
static const struct phase {
    size_t depth;
    const char *name;
} phases[] = {
    {0, "Begin Callback"},
    {0, "Wait Background Thread"},
    {0, "Mark Discard Code"},
    {0, "Purge"},
    {0, "Mark"},
    {1, "Mark Roots"},
    {2, "Mark Types"},
    {1, "Mark Delayed"},
    {0, "Sweep"},
    {1, "Mark During Sweeping"},
    {2, "Mark Types During Sweeping"},
    {2, "Mark Delayed During Sweeping"},
    {2, "Mark Incoming Black Pointers"},
    {2, "Mark Weak"},
    {2, "Mark Incoming Gray Pointers"},
    {2, "Mark Gray"},
    {2, "Mark Gray and Weak"},
    {1, "Finalize Start Callback"},
    {1, "Sweep Atoms"},
    {1, "Sweep Compartments"},
    {2, "Sweep Discard Code"},
    {2, "Sweep Tables"},
    {3, "Sweep Cross Compartment Wrappers"},
    {3, "Sweep Base Shapes"},
    {3, "Sweep Intital Shapes"},
    {3, "Sweep Type Objects"},
    {3, "Sweep Breakpoints"},
    {3, "Sweep Regexps"},
    {2, "Discard Analysis"},
    {3, "Discard TI"},
    {3, "Free TI Arena"},
    {3, "Sweep Types"},
    {3, "Clear Script Analysis"},
    {1, "Sweep Object"},
    {1, "Sweep String"},
    {1, "Sweep Script"},
    {1, "Sweep Shape"},
    {1, "Sweep Ion code"},
    {1, "Finalize End Callback"},
    {1, "Deallocate"},
    {0, "End Callback"},
};

static bool is_spelt(struct vms_span text, const char *name) {
    size_t i = 0;
    while (i < text.len && name[i] &&
           (text.at[i] == '_' ? name[i] == ' ' : (text.at[i] | 0x20) == (name[i] | 0x20)))
        i++;
    return i == text.len && !name[i];
}

void vms_moz_add_2013_phase(struct vms_moz_cycle *cycle, struct vms_span name, int64_t ns, bool all,
                            struct vms_sink *out) {
    vms_moz_last_slice(cycle)->parts_ns[vms_moz_part_of(name)] = ns;
    if (!all || ns <= 0)
        return;
    for (size_t i = 0; i < VMS_COUNT(phases); i++) {
        if (is_spelt(name, phases[i].name)) {
            vms_moz_add_phase(cycle, phases[i].depth, vms_span_of(phases[i].name), ns, out);
            return;
        }
    }
    /* The releases around this one added steps to sweeping, such as "Sweep JIT code". */
    vms_moz_add_phase(cycle, vms_starts_with(name, "Sweep ") || vms_starts_with(name, "sweep_"), name, ns,
                      out);
}
